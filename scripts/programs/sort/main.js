const size = Number(process.argv[2]);
const players = [];
for (let id = 1; id <= size; id++) players.push({ id, score: id * id % 1000003 });
players.sort((left, right) => right.score - left.score);
console.log(players.reduce((sum, player) => (sum * 31 + player.id) % 1000000007, 0));
