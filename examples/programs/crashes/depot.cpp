// Goes wrong in the way that its argument names.
#include <cassert>
#include <cstring>
#include <map>
#include <pthread.h>
#include <string>
#include <unistd.h>
#include <vector>

namespace depot {
pthread_mutex_t dock = PTHREAD_MUTEX_INITIALIZER, crane = PTHREAD_MUTEX_INITIALIZER;
int moved;

pthread_t start(void *(*work)(void *), const char *name, void *argument = nullptr) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 128 << 10);
  pthread_t thread;
  pthread_create(&thread, &small, work, argument);
  pthread_setname_np(thread, name);
  return thread;
}

void lock_both(pthread_mutex_t *first, pthread_mutex_t *second) {
  pthread_mutex_lock(first);
  sleep(2);
  pthread_mutex_lock(second);
}
void *load(void *) { return lock_both(&dock, &crane), nullptr; }
void *unload(void *) { return lock_both(&crane, &dock), nullptr; }
void *inspect(void *) { return sleep(2), pthread_mutex_lock(&dock), nullptr; }
void *watch(void *) { return pause(), nullptr; }

int weigh_crate(const char *label, int depth);
int unwrap(const char *label, int depth) { return weigh_crate(label, depth) + 1; }
int weigh_pallet(const char *label, int depth) {
  return depth % 40 == 39 ? unwrap(label, depth + 1) : weigh_crate(label, depth + 1);
}
int weigh_crate(const char *outer, int depth) {
  char label[900] = "";
  label[0] = outer[0];
  return weigh_pallet(label, depth) + 1;
}
void *weigh(void *) { return sleep(1), weigh_crate("lot", 0), nullptr; }

struct Tagged { int tag = 7; };
struct Size { double width, height; };
template <class Key, class Item> struct Shelf : Tagged {
  Size size{1.5, 2};
  int slots[24] = {4, 8};
  std::map<Key, std::vector<Item>> stock;
  const char *note = "top {left}, a = 1";
  void take(const Key &key, const Size *wanted) { assert(stock.count(key) && wanted); }
};
void *pick(void *) {
  Shelf<std::string, int> shelf;
  shelf.stock["bolts, M6"] = {3, 5};
  Size sizes[2] = {{1, 2}, {3, 4}};
  sleep(1);
  shelf.take("nuts", sizes);
  return nullptr;
}

void *count(void *) { return ++moved, nullptr; }
void *scrap(void *size) { return delete static_cast<Size *>(size), nullptr; }
} // namespace depot

int main(int, char **arguments) {
  using namespace depot;
  auto is = [&](const char *fault) { return !strcmp(arguments[1], fault); };
  if (is("stale")) {
    auto *size = new Size{1, 2};
    pthread_join(start(scrap, "scrap", size), nullptr);
    return size->width;
  }
  if (is("race")) {
    pthread_t counter = start(count, "count");
    sleep(1);
    ++moved;
    return pthread_join(counter, nullptr);
  }
  for (int i = 0; i < 4; i++) start(watch, "watch");
  if (is("deadlock")) start(load, "load"), start(unload, "unload");
  return pthread_join(is("deadlock") ? start(inspect, "inspect") : is("overflow") ? start(weigh, "weigh") : start(pick, "pick"), nullptr);
}
