// What a host meets only at the edges. tests/test_class_hosts.py has the answers.
using System;
using System.Linq;
using Flang;
using ServedRuntime;

new System.Threading.Thread(() => {
    Show(() => Served.Stairs(99_999));
    Show(() => Served.Stairs(100_000));
    Show(() => Served.Length("a\ud83c\udf0d"));
    Show(() => Served.Length("a\ud83c"));
    Show(() => Served.Scale(new[] { 1.0, 2 }, 3)[1]);
    Served.SetLimits(1001, 0);
    Show(() => ParallelEnumerable.Range(0, 500).Sum(each => Served.Stairs(1000)));
    Show(() => Served.Stairs(1001));
}, 1 << 20).Start();

static void Show(Func<double> call) {
    try {
        Console.WriteLine(call());
    } catch (FlangException error) {
        Console.WriteLine(error.Code);
    }
}
