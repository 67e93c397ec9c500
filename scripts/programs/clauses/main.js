function clausesOf(seed) {
  return Array.from({ length: 170 }, (_, clause) =>
    [1, 2, 3].map((each) => {
      const place = seed * 510 + (clause + 1) * 3 + each;
      const drawn = ((((place * place) % 1000003) * 7919) % 10007) % 80;
      return drawn < 40 ? drawn + 1 : 39 - drawn;
    }),
  );
}

function assumed(clauses, literal) {
  return clauses
    .filter((clause) => !clause.includes(literal))
    .map((clause) => clause.filter((each) => each !== -literal));
}

function canHold(clauses) {
  if (clauses.length === 0) return true;
  const shortest = clauses.reduce((best, each) => (each.length < best.length ? each : best));
  if (shortest.length === 0) return false;
  return canHold(assumed(clauses, shortest[0])) || canHold(assumed(clauses, -shortest[0]));
}

const size = Number(process.argv[2]);
let count = 0;
for (let seed = 1; seed <= size; seed++) if (canHold(clausesOf(seed))) count++;
console.log(count);
