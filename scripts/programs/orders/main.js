function takings(orders, region) {
  return orders
    .filter((order) => order.region === region)
    .map((order) => order.quantity * order.price)
    .filter((amount) => amount > 500)
    .reduce((sum, amount) => sum + amount - 50, 0);
}

let orders = [];
for (let each = 1; each <= 5000; each++) {
  const customer = `customer ${each}`;
  orders.push({ customer, region: each % 4, quantity: each % 13, price: 100 + each % 97 });
}
let sum = 0;
for (let days = Number(process.argv[2]); days > 0; days--) {
  orders = orders.map(({ customer, region, quantity, price }) => (
    { customer, region, quantity: quantity < 20 ? quantity + 1 : 1, price }));
  sum += takings(orders, days % 4);
}
console.log(sum);
