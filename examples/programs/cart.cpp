namespace shop {

struct Item {
  int price;
  int count;
};

int discount_percent = 10;
void report(int total);

[[gnu::noinline]] int discounted(int price) { return price - price * discount_percent / 100; }

[[gnu::noinline]] int line_total(const Item &item) {
#ifdef BULK_DISCOUNT
  if (item.count >= 12)
    return discounted(item.price) * (item.count - 1);
#endif
  return discounted(item.price) * item.count;
}

int total(const Item *items, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += line_total(items[i]);
  report(sum);
  return sum;
}

} // namespace shop
