long size = long.Parse(args[0]);
long sum = 0;
for (long each = 1; each <= size; each++) {
    string line = $"parcel {each} weighs {each * 3} grams today";
    foreach (string word in line.Split(' ')) sum += Vowels(word);
}
System.Console.WriteLine(sum);

static int Vowels(string word) {
    int count = 0;
    foreach (char letter in word) if ("aeiou".Contains(letter)) count++;
    return count;
}
