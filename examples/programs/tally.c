#include <stdlib.h>

void report(int *kept, int weight);

static int halve(int n) { return n / 2 + 1; }
static int weigh(int n) { return halve(n) * n; }

int tally(int *rows, int count) {
  int sum = 0;
  for (int row = 0; row < count; row++) {
#pragma clang loop unroll(full)
    for (int cell = 0; cell < 2; cell++) {
      int weight = weigh(rows[2 * row + cell]);
      if (__builtin_expect(weight > 100, 0))
        report(malloc(4), weight);
      sum += weight;
    }
  }
  return sum;
}
