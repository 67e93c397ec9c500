const PAGES = 5000;

const sources = [];
const degrees = new Array(PAGES).fill(0);
for (let page = 1; page <= PAGES; page++) {
  const links = [];
  for (let each = 1; each <= (page % 9) + 1; each++) {
    links.push((page * page * each + each) % PAGES);
  }
  for (const link of links) degrees[link]++;
  sources.push(links);
}

const size = Number(process.argv[2]);
let ranks = new Array(PAGES).fill(1);
for (let round = 0; round < size; round++) {
  const shares = ranks.map((rank, page) => rank / degrees[page]);
  ranks = sources.map((links) => 0.15 + 0.85 * links.reduce((sum, each) => sum + shares[each], 0));
}
console.log(Math.floor(ranks.reduce((sum, rank, page) => sum + (page + 1) * rank, 0)));
