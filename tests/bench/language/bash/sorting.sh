#!/bin/bash
# An insertion sort, through a reference.
sort_numbers() {
  local -n list=$1
  local i j item
  for ((i = 1; i < ${#list[@]}; i++)); do
    item=${list[i]}
    for ((j = i - 1; j >= 0 && list[j] > item; j--)); do list[j + 1]=${list[j]}; done
    list[j + 1]=$item
  done
}
for ((round = 0; round < SCALE; round++)); do
  numbers=()
  for ((k = 0; k < 500; k++)); do numbers+=($((k * 7919 % 1009))); done
  sort_numbers numbers
done
echo "${numbers[*]:0:5}"
