#include "remote/files/system.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/auxv.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>

#include <clocale>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "base/descriptors.hpp"
#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/files/programs.hpp"

namespace lb::remote {
namespace {

constexpr std::string_view kSystemFolders[] = {"/usr",   "/bin", "/sbin", "/lib",  "/lib32",
                                               "/lib64", "/etc", "/opt",  "/snap", "/nix"};

struct Device {
  std::string_view path;
  unsigned minor;
};
constexpr unsigned kMemoryDevices = 1;
constexpr Device kUniversalDevices[] = {
    {"/dev/null", 3}, {"/dev/zero", 5}, {"/dev/full", 7}, {"/dev/random", 8}, {"/dev/urandom", 9}};

bool has_locale(const std::string& name) {
  const locale_t locale = ::newlocale(LC_CTYPE_MASK | LC_COLLATE_MASK, name.c_str(), nullptr);
  if (locale != nullptr) ::freelocale(locale);
  return locale != nullptr;
}

std::string signature_with(std::span<const std::string> locales) {
  utsname system{};
  ::uname(&system);
  std::string signature = system.machine;
  const std::string release = read_file("/etc/os-release").value_or("");
  for (const std::string_view line : split_words(release, "\n")) {
    if (line.starts_with("ID=") || line.starts_with("VERSION_ID=")) (signature += ' ') += line;
  }
  for (const std::string& name : locales) {
    if (!name.empty() && !has_locale(name)) signature += " without the locale " + name;
  }
  return signature;
}

// Libraries choose their arithmetic by these, and a fused multiply-add rounds otherwise.
std::string vector_units() {
#ifdef __x86_64__
  // __builtin_cpu_supports would ask at every start of the shell, and a hypervisor answers slowly.
  unsigned basic = 0;
  unsigned extended = 0;
  unsigned unused = 0;
  __get_cpuid(1, &unused, &unused, &basic, &unused);
  __get_cpuid_count(7, 0, &unused, &extended, &unused, &unused);
  return std::string((extended & bit_AVX2) != 0 ? "AVX2" : "no AVX2") +
         ((basic & bit_FMA) != 0 ? ", FMA" : ", no FMA");
#else
  return "processor " + std::to_string(::getauxval(AT_HWCAP));
#endif
}

// The kernel writes a blank, a newline or a backslash in a name as three octal digits.
std::string unescape_mount(std::string_view field) {
  std::string path;
  for (size_t i = 0; i < field.size(); ++i) {
    unsigned char c = field[i];
    if (c == '\\' && i + 3 < field.size()) {
      std::from_chars(field.data() + i + 1, field.data() + i + 4, c, 8);
      i += 3;
    }
    path += static_cast<char>(c);
  }
  return path;
}

}  // namespace

bool is_system_path(std::string_view path) {
  return std::ranges::any_of(kSystemFolders, [&](auto folder) { return is_beneath(path, folder); });
}

bool is_kernel_path(std::string_view path) {
  return is_beneath(path, "/proc") || is_beneath(path, "/sys") ||
         (is_beneath(path, "/dev") && !is_beneath(path, "/dev/shm"));
}

std::optional<int> named_descriptor(std::string_view path) {
  constexpr std::string_view kStandard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
  if (const auto* name = std::ranges::find(kStandard, path); name != std::end(kStandard))
    return static_cast<int>(name - kStandard);
  const bool is_numbered = path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
  return is_numbered ? to_number<int>(path.substr(path.find("/fd/") + 4)) : std::nullopt;
}

std::optional<std::string> universal_device(const struct stat& status) {
  for (const Device& device : kUniversalDevices) {
    if (S_ISCHR(status.st_mode) && status.st_rdev == makedev(kMemoryDevices, device.minor)) {
      return std::string(device.path);
    }
  }
  return std::nullopt;
}

bool is_universal_device(std::string_view path) {
  return std::ranges::find(kUniversalDevices, path, &Device::path) != std::end(kUniversalDevices);
}

int rights_at(const std::string& path, int wanted) {
  if (wanted == 0 || ::access(path.c_str(), wanted) == 0) return wanted;
  int rights = 0;
  for (const int right : {R_OK, W_OK, X_OK}) {
    if ((wanted & right) != 0 && ::access(path.c_str(), right) == 0) rights |= right;
  }
  return rights;
}

std::string stamp_of(const struct stat& status) {
  return std::to_string(status.st_dev) + '.' + std::to_string(status.st_ino) + '.' +
         std::to_string(status.st_size) + '.' + std::to_string(status.st_ctim.tv_sec) + '.' +
         std::to_string(status.st_ctim.tv_nsec);
}

std::string kernel_id() {
  static const std::string text = read_file("/proc/sys/kernel/random/boot_id").value_or("");
  return text.substr(0, text.find('\n'));
}

std::string system_signature(std::span<const std::string> environment) {
  std::vector<std::string> locales;
  for (const std::string& entry : environment) {
    if (entry.starts_with("LC_") || entry.starts_with("LANG="))
      locales.push_back(entry.substr(entry.find('=') + 1));
  }
  // To load a locale costs more than all the rest of a file check.
  std::string sources = join_words(locales, "\n");
  for (const char* path :
       {"/etc/os-release", "/usr/lib/locale", "/usr/lib/locale/locale-archive"}) {
    if (const auto status = status_of(path)) sources += '\n' + stamp_of(*status);
    if (locales.empty()) break;
  }
  thread_local std::pair<std::string, std::string> last;
  if (last.second.empty() || last.first != sources) last = {sources, signature_with(locales)};
  return last.second;
}

std::string signature_for(std::string_view program, std::span<const std::string> environment) {
  const bool rounds = family_of(program) == Family::kConverter;
  return system_signature(environment) + " with group " + std::to_string(::getegid()) +
         (rounds ? " and " + vector_units() : "");
}

const std::vector<std::string>& MountTable::points() {
  if (file_ && (events_now(file_.get(), POLLPRI) & POLLPRI) == 0) return points_;
  file_.reset(::open("/proc/self/mounts", O_RDONLY | O_CLOEXEC));
  std::string table;
  if (!append_all(file_.get(), table)) file_.reset();
  points_.clear();
  for (const std::string_view line : split_words(table, "\n")) {
    const std::string_view rest = line.substr(line.find(' ') + 1);
    points_.push_back(unescape_mount(rest.substr(0, rest.find(' '))));
  }
  return points_;
}

}  // namespace lb::remote
