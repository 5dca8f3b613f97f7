// lbc acct.
#include <fmt/core.h>

#include <unordered_set>

#include "base/paths.hpp"
#include "daemons/accounts/books.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/report/table.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;

bool has_books(const MachineDir& dir) { return status_of(Books(dir).entries_folder()).has_value(); }

std::vector<MachineDir> all_in_sight(const std::string& pool) {
  std::vector<MachineDir> all;
  for (const std::string& name : list_directory(pool)) {
    if (remote::is_machine_name(name) && has_books({pool, name})) all.emplace_back(pool, name);
  }
  std::ranges::sort(all, {}, &MachineDir::machine);
  return all;
}

// This host plays every machine of a loopback pool. The accounts outlast `lbc down`.
std::vector<MachineDir> receivers(const std::string& pool, const std::string& chosen) {
  if (chosen == "any") return all_in_sight(pool);
  if (!chosen.empty()) {
    if (!remote::is_machine_name(chosen) || !has_books({pool, chosen}))
      throw std::runtime_error("this host does not have the accounts of " + in_quotes(chosen));
    return {{pool, chosen}};
  }
  const auto roster = load_roster(pool);
  const MachineDir here =
      MachineDir::of_this_host(pool).value_or(MachineDir(pool, remote::host_name()));
  return (roster ? !roster->loopback : has_books(here)) ? std::vector{here} : all_in_sight(pool);
}

void add(Sum& sum, const TaskRecord& record) {
  ++sum.tasks;
  sum.used.end_us += record.end_us - record.start_us;
  sum.used.memory_kb = std::max(sum.used.memory_kb, record.memory_kb);
  for (const auto field : {&TaskRecord::cpu_us, &TaskRecord::read_bytes, &TaskRecord::written_bytes,
                           &TaskRecord::net_in_bytes, &TaskRecord::net_out_bytes}) {
    sum.used.*field += record.*field;
  }
}

class Audit {
 public:
  explicit Audit(const AcctOptions& options) : options_(options) { report_.by = options.by; }

  void read_file(const std::string& path) {
    read_records(path, [this](TaskRecord each) { take(std::move(each)); });
  }

  // In this order, a record that moves meanwhile is seen twice rather than never.
  void read_books(const Books& books) {
    std::vector<Entry> entries = books.entries();
    if (status_of(books.accounting_file()) || errno != ENOENT) read_file(books.accounting_file());
    read_rotated(books.accounting_file());
    for (Entry& entry : entries) {
      if (entry.is_finished()) take(std::move(entry.record));
    }
  }

  AccountsReport finish() {
    std::ranges::stable_sort(report_.records, {}, &TaskRecord::start_us);
    return std::move(report_);
  }

 private:
  // NAME.1 or NAME-20270101, but not what has been compressed.
  void read_rotated(const std::string& file) {
    const std::string_view stem = base_name(file);
    for (const std::string& name : list_directory(parent_path(file))) {
      if (name != stem && name.starts_with(stem) &&
          name.find_first_not_of("-.0123456789", stem.size()) == std::string::npos)
        read_file(path_from(parent_path(file), name));
    }
  }

  bool is_wanted(const TaskRecord& record) const {
    return (options_.user.empty() || options_.user == record.user) &&
           (options_.machine.empty() || lower_case(options_.machine) == record.origin) &&
           (options_.command.empty() || options_.command == record.command ||
            options_.command == base_name(record.command));
  }

  void take(TaskRecord record) {
    if (!is_wanted(record) || !seen_.insert(record.id).second) return;
    add(report_.total, record);
    if (options_.by.empty()) return report_.records.push_back(std::move(record));
    const std::string key = options_.by == "user"      ? record.user
                            : options_.by == "machine" ? record.origin
                                                       : std::string(base_name(record.command));
    add(report_.sums[key], record);
  }

  const AcctOptions& options_;
  std::unordered_set<std::string> seen_;  // a crash can make a record be written twice
  AccountsReport report_;
};

std::string size_text(int64_t bytes) {
  auto size = static_cast<double>(bytes);
  size_t unit = 0;
  for (; size >= 1024 && unit < 5; ++unit) size /= 1024;
  return unit == 0 ? std::to_string(bytes) : fmt::format("{:.1f}{}", size, " KMGTP"[unit]);
}

std::vector<std::string> with_use(std::vector<std::string> cells, const TaskRecord& used) {
  for (const int64_t microseconds : {used.end_us - used.start_us, used.cpu_us})
    cells.push_back(fmt::format("{:.2f}", static_cast<double>(microseconds) / 1e6));
  for (const int64_t bytes : {used.memory_kb * 1024, used.read_bytes + used.written_bytes,
                              used.net_in_bytes + used.net_out_bytes}) {
    cells.push_back(size_text(bytes));
  }
  return cells;
}

Table records_table(const AccountsReport& report) {
  Table table({"START", "ON", "FROM", "USER", ">STATUS", ">WALL", ">CPU", ">MEMORY", ">DISK",
               ">NETWORK", "COMMAND"});
  for (const TaskRecord& record : report.records) {
    auto row =
        with_use({date_text(record.start_us / 1'000'000, "%FT%T"), record.receiver, record.origin,
                  record.user, record.outcome == "lost" ? "lost" : std::to_string(record.status)},
                 record);
    row.push_back(record.command + (record.arguments.empty() ? "" : " ") +
                  join_words(record.arguments));
    table.add(row);
  }
  table.add(with_use({fmt::format("total of {}", report.total.tasks), "", "", "", ""},
                     report.total.used));
  return table;
}

Table sums_table(const AccountsReport& report) {
  Table table({report.by == "user"      ? "USER"
               : report.by == "machine" ? "FROM"
                                        : "COMMAND",
               ">TASKS", ">WALL", ">CPU", ">MEMORY", ">DISK", ">NETWORK"});
  for (const auto& [name, sum] : report.sums)
    table.add(with_use({name, std::to_string(sum.tasks)}, sum.used));
  table.add(with_use({"total", std::to_string(report.total.tasks)}, report.total.used));
  return table;
}

}  // namespace

void read_records(const std::string& path, const std::function<void(TaskRecord)>& visit) {
  size_t whole = 0;
  const std::vector<size_t> torn = read_accounting_file(path, [&](TaskRecord record) {
    ++whole;
    visit(std::move(record));
  });
  if (torn.empty()) return;
  // A crash can tear the only record of a new file.
  if (whole == 0 && torn.size() > 1)
    throw std::runtime_error(path + " holds no records; if it is compressed, unpack it first");
  fmt::print(stderr, "lbc: {}:{}: left out, since it is torn or of a later format{}\n",
             printable(path), torn[0],
             torn.size() > 1 ? fmt::format("; so are {} more lines", torn.size() - 1) : "");
}

int show_accounts(const std::string& pool, const AcctOptions& options, bool as_json) {
  Audit audit(options);
  for (const std::string& path : options.files) audit.read_file(path);
  bool has_more = false;
  if (options.files.empty()) {
    if (pool == remote::kSitePool && ::geteuid() != 0)
      throw std::runtime_error("only root may read a site's accounts");
    const std::vector<MachineDir> chosen = receivers(pool, lower_case(options.receiver));
    for (const MachineDir& dir : chosen) audit.read_books(Books(dir));
    has_more = options.receiver.empty() && all_in_sight(pool).size() > chosen.size();
  }
  const AccountsReport report = audit.finish();
  if (as_json) {
    print_json(report);
  } else {
    fmt::print("{}", (options.by.empty() ? records_table(report) : sums_table(report)).text());
    if (has_more)
      fmt::print(
          "That is what this machine has run for others. '--on any' shows the other machines "
          "too.\n");
  }
  return 0;
}

}  // namespace lb::daemons
