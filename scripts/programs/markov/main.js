function followersOf(words) {
  const followers = new Map();
  for (let place = 2; place < words.length; place++) {
    const key = `${words[place - 2]} ${words[place - 1]}`;
    if (followers.has(key)) followers.get(key).push(words[place]);
    else followers.set(key, [words[place]]);
  }
  return followers;
}

function written(followers, first, second) {
  let [before, last, text] = [first, second, ""];
  for (let turn = 1; turn <= 10000; turn++) {
    const choices = followers.get(`${before} ${last}`) ?? [first];
    before = last;
    last = choices[turn % choices.length];
    text += ` ${last}`;
  }
  return text;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let seed = 1; seed <= size; seed++) {
  const words = [];
  for (let each = 1; each <= 10000; each++) {
    words.push(`w${((each * each + seed * each) % 10007) % 47}`);
  }
  sum += written(followersOf(words), words[0], words[1]).length;
}
console.log(sum);
