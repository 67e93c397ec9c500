long size = long.Parse(args[0]);
long sum = 0;
for (long start = 1; start <= size; start++) sum += Steps(start);
System.Console.WriteLine(sum);

static long Steps(long value) {
    long count = 0;
    while (value != 1) {
        value = value % 2 == 0 ? value / 2 : value * 3 + 1;
        count++;
    }
    return count;
}
