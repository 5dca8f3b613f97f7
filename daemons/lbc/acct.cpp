// lbc acct.
#include <fmt/core.h>

#include <unordered_set>

#include "base/paths.hpp"
#include "daemons/accounts/books.hpp"
#include "daemons/lbc/reports.hpp"
#include "daemons/lbc/table.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;

// This host plays every machine of a loopback pool. The accounts outlast `lbc down`.
std::vector<MachineDir> receivers(const std::string& pool, const std::string& chosen) {
  const auto has_books = [](const MachineDir& dir) {
    return status_of(Books(dir).entries_folder()).has_value();
  };
  const auto roster = load_roster(pool);
  const MachineDir here =
      MachineDir::of_this_host(pool).value_or(MachineDir(pool, remote::host_name()));
  if (!chosen.empty()) {
    if (!remote::is_machine_name(chosen) || !has_books({pool, chosen}))
      throw std::runtime_error("this host does not have the accounts of " + in_quotes(chosen));
    return {{pool, chosen}};
  }
  if (roster ? !roster->loopback : has_books(here)) return {here};
  std::vector<MachineDir> all;
  for (const std::string& name : list_directory(pool)) {
    if (remote::is_machine_name(name) && has_books({pool, name})) all.emplace_back(pool, name);
  }
  return all;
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
    for (const size_t line :
         read_accounting_file(path, [this](TaskRecord each) { take(std::move(each)); })) {
      fmt::print(stderr, "lbc: {}:{}: left out, since it is torn or of a later format\n",
                 printable(path), line);
    }
  }

  // In this order, a record that moves meanwhile is seen twice rather than never.
  void read_books(const Books& books) {
    std::vector<Entry> entries = books.entries();
    if (status_of(books.accounting_file()) || errno != ENOENT) read_file(books.accounting_file());
    for (Entry& entry : entries) {
      if (entry.is_finished()) take(std::move(entry.record));
    }
  }

  AccountsReport finish() {
    std::ranges::stable_sort(report_.records, {}, &TaskRecord::start_us);
    return std::move(report_);
  }

 private:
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
    table.add(std::move(row));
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

int show_accounts(const std::string& pool, const AcctOptions& options, bool as_json) {
  Audit audit(options);
  for (const std::string& path : options.files) audit.read_file(path);
  if (options.files.empty()) {
    if (pool == remote::kSitePool && ::geteuid() != 0)
      throw std::runtime_error("only root may read a site's accounts");
    for (const MachineDir& dir : receivers(pool, lower_case(options.receiver)))
      audit.read_books(Books(dir));
  }
  const AccountsReport report = audit.finish();
  if (as_json) {
    print_json(report);
  } else {
    fmt::print("{}", (options.by.empty() ? records_table(report) : sums_table(report)).text());
  }
  return 0;
}

}  // namespace lb::daemons
