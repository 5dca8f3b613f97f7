#pragma once

#include <string>
#include <utility>
#include <vector>

namespace lb::daemons::sim {

struct Series {
  std::string name;
  std::vector<std::pair<double, double>> points;  // none is negative
};

struct Plot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
};

// A line chart whose axes start at 0. The texts are the program's own, and are not escaped.
std::string svg_text(const Plot& plot);

}  // namespace lb::daemons::sim
