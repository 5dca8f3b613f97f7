#include "daemons/sim/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lb::daemons::sim {
namespace {

constexpr double kLeft = 70;
constexpr double kRight = 590;
constexpr double kTop = 40;
constexpr double kBottom = 370;
// Okabe and Ito's, which the colour-blind can tell apart.
constexpr const char* kColours[] = {"#000000", "#e69f00", "#56b4e9", "#009e73",
                                    "#0072b2", "#d55e00", "#cc79a7", "#999999"};

// From 0 to a round number, in round steps.
struct Axis {
  explicit Axis(double most) {
    if (most < 1e-9) most = 1;
    const double power = std::pow(10, std::floor(std::log10(most / 5)));
    const double rough = most / 5 / power;
    step = power * (rough < 1.5 ? 1 : rough < 3.5 ? 2 : 5);
    steps = static_cast<int>(std::ceil(most / step));
  }
  double part(double value) const { return value / (step * steps); }

  double step;
  int steps;
};

std::string label(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     text);
}

std::string line(double x1, double y1, double x2, double y2, const char* colour, int width) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}' stroke-width='{}'/>\n", x1,
                     y1, x2, y2, colour, width);
}

}  // namespace

std::string svg_text(const Plot& plot) {
  double most_x = 0;
  double most_y = 0;
  for (const Series& series : plot.series) {
    for (const auto& [x, y] : series.points) {
      most_x = std::max(most_x, x);
      most_y = std::max(most_y, y);
    }
  }
  const Axis across(most_x);
  const Axis up(most_y);
  const auto x_of = [&](double x) { return kLeft + (kRight - kLeft) * across.part(x); };
  const auto y_of = [&](double y) { return kBottom - (kBottom - kTop) * up.part(y); };

  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='420' font-family='sans-serif' "
      "font-size='13'>\n<rect width='760' height='420' fill='white'/>\n";
  svg += label((kLeft + kRight) / 2, kTop - 16, "middle", plot.title);
  svg += label((kLeft + kRight) / 2, kBottom + 38, "middle", plot.x_label);
  svg += "<g transform='rotate(-90)'>" + label(-(kTop + kBottom) / 2, 18, "middle", plot.y_label) +
         "</g>\n";
  for (int i = 0; i <= across.steps; ++i) {
    const double x = x_of(i * across.step);
    svg += line(x, kTop, x, kBottom, "#ddd", 1);
    svg += label(x, kBottom + 18, "middle", fmt::format("{:g}", i * across.step));
  }
  for (int i = 0; i <= up.steps; ++i) {
    const double y = y_of(i * up.step);
    svg += line(kLeft, y, kRight, y, "#ddd", 1);
    svg += label(kLeft - 6, y + 4, "end", fmt::format("{:g}", i * up.step));
  }
  // Earlier lines are thinner and lie on top, so that lines which coincide all stay in sight.
  for (size_t i = plot.series.size(); i-- > 0;) {
    const char* colour = kColours[i % std::size(kColours)];
    svg += fmt::format(
        "<polyline fill='none' stroke='{}' stroke-width='{:.1f}' stroke-linejoin='round' points='",
        colour, 1.5 + 0.6 * static_cast<double>(i));
    for (const auto& [x, y] : plot.series[i].points)
      svg += fmt::format("{:.1f},{:.1f} ", x_of(x), y_of(y));
    const double y = kTop + 10 + 20 * static_cast<double>(i);
    svg += "'/>\n" + line(kRight + 14, y, kRight + 34, y, colour, 3);
    svg += label(kRight + 40, y + 4, "start", plot.series[i].name);
  }
  return svg + "</svg>\n";
}

}  // namespace lb::daemons::sim
