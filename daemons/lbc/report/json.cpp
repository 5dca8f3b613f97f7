#include <fmt/core.h>

#include <boost/json/value.hpp>

#include "daemons/lbc/report/json_text.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/report/table.hpp"

namespace lb::daemons {
namespace {

namespace json = boost::json;

json::string text(std::string_view bytes) { return json::string(as_utf8(bytes)); }

json::array texts(const std::vector<std::string>& words) {
  json::array list;
  for (const std::string& word : words) list.emplace_back(text(word));
  return list;
}

double seconds(int64_t microseconds) { return static_cast<double>(microseconds) / 1e6; }

void print(json::object object) { fmt::print("{}\n", json_text(std::move(object))); }

json::object machine_object(const MachineReport& report, Detail detail) {
  json::object entry{{"name", text(report.name)},
                     {"state", report.state()},
                     {"tasks", report.tasks},
                     {"drained", report.drained},
                     {"load", nullptr}};
  if (const auto& load = report.load) {
    entry["load"] = {{"LA1", load->la1},
                     {"nusers", load->nusers},
                     {"freemem", load->freemem},
                     {"ncpus", load->ncpus},
                     {"busy", load->busy}};
  }
  if (const auto& ring = report.ring) {
    entry["ring"] = {{"scheme", text(ring->scheme)},   {"rounds", ring->rounds},
                     {"messages", ring->messages},     {"machines", ring->machines},
                     {"mean_ncpus", ring->mean.ncpus}, {"mean_busy", ring->mean.busy}};
  }
  entry["problems"] = texts(report.problems);
  if (detail == Detail::kProblems) {
    entry["refusals"] = report.refusals;
    entry["waiting"] = report.waiting;
    json::object& components = entry["components"].emplace_object();
    for (const auto& [name, state] : report.components) components[as_utf8(name)] = text(state);
    return entry;
  }
  json::array& running = entry["running"].emplace_array();
  for (const RunningTask& task : report.running) {
    running.push_back(json::object{{"user", text(task.user)},
                                   {"origin", text(task.origin)},
                                   {"seconds", task.seconds},
                                   {"command", texts(task.words)}});
  }
  return entry;
}

void add_use(json::object& object, const TaskRecord& used) {
  object["wall_seconds"] = seconds(used.end_us - used.start_us);
  object["cpu_seconds"] = seconds(used.cpu_us);
  object["memory_kb"] = used.memory_kb;
  object["read_bytes"] = used.read_bytes;
  object["written_bytes"] = used.written_bytes;
  object["net_in_bytes"] = used.net_in_bytes;
  object["net_out_bytes"] = used.net_out_bytes;
}

json::object record_object(const TaskRecord& record) {
  json::object object;
  object["id"] = text(record.id);
  object["receiver"] = text(record.receiver);
  object["origin"] = text(record.origin);
  object["user"] = text(record.user);
  object["account"] = text(record.account);
  object["command"] = text(record.command);
  object["outcome"] = text(record.outcome);
  object["status"] = record.status;
  object["start"] = seconds(record.start_us);
  object["end"] = seconds(record.end_us);
  object["arguments"] = texts(record.arguments);
  add_use(object, record);
  return object;
}

json::object sum_object(const Sum& sum) {
  json::object object{{"tasks", sum.tasks}};
  add_use(object, sum.used);
  return object;
}

}  // namespace

void print_json(const Result& result) {
  print({{"ok", result.problems.empty()},
         {"message", text(result.message)},
         {"problems", texts(result.problems)},
         {"warnings", texts(result.warnings)}});
}

void print_json(const std::vector<MachineReport>& reports, Detail detail) {
  json::array machines;
  for (const MachineReport& report : reports) machines.push_back(machine_object(report, detail));
  print({{"machines", std::move(machines)}});
}

void print_json(const Decision& decision) {
  json::object object{{"answer", decision.refusal ? "RFUS" : "ACPT"},
                      {"kind", nullptr},
                      {"rule", text(decision.rule)},
                      {"file", text(decision.place.file)},
                      {"line", decision.place.line},
                      {"reason", text(decision.why)}};
  if (decision.refusal)
    object["kind"] = wire::kRefusalNames[static_cast<size_t>(*decision.refusal)];
  if (!decision.shared_account.empty()) object["account"] = text(decision.shared_account);
  print(object);
}

// Row by row, since there may be millions.
void print_json(const AccountsReport& report) {
  const char* comma = "";
  const auto print_row = [&](json::object row) {
    fmt::print("{}{}", std::exchange(comma, ","), json_text(std::move(row)));
  };
  fmt::print(R"({{"{}":[)", report.by.empty() ? "records" : "sums");
  for (const TaskRecord& record : report.records) print_row(record_object(record));
  for (const auto& [name, sum] : report.sums) {
    json::object row = sum_object(sum);
    row[report.by] = text(name);
    print_row(std::move(row));
  }
  fmt::print("],\"total\":{}}}\n", json_text(sum_object(report.total)));
}

void print_json(const Roster& roster) {
  json::array machines;
  for (const Member& member : roster.members) {
    machines.push_back(
        json::object{{"name", member.name}, {"port", member.port}, {"expires", member.expires}});
  }
  print({{"authority", roster.authority}, {"machines", std::move(machines)}});
}

}  // namespace lb::daemons
