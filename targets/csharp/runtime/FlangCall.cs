// {{banner}}
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Text;
using System.Threading;

namespace {{M}}Runtime;

// What a function throws when its evaluation fails.
public sealed class FlangException(string code, string message) : Exception(message) {
    public string Code { get; } = code;
}

// Failures, limits and the stack. The wording of a failure is in the program's description.
static class FlangCall {
    const int StackBytes = 192 << 20;
    static readonly object Turn = new();
    public static readonly Dictionary<string, (string Code, string Wording)> Messages = [];
    public static long DefaultSteps, DefaultDepth;
    public static bool InClause;
    static long steps, maxSteps;
    static double maxDepth;

    public static string Render(string key, params object?[] holes) {
        string wording = Messages[key].Wording;
        var text = new StringBuilder();
        for (int at = 0; at < wording.Length; at++) {
            if (wording.AsSpan(at) is ['{', >= '0' and <= '9' and var digit, '}', ..]) {
                object? hole = holes[digit - '0'];
                text.Append(hole is double number ? Ops.Show(number) : hole);
                at += 2;
            } else {
                text.Append(wording[at]);
            }
        }
        return text.ToString();
    }

    public static FlangException Failure(string key, params object?[] holes) =>
        new(Messages[key].Code, Render(key, holes));

    static FlangException Passed(string key, FlangText name, double limit, double depth) =>
        Failure(key, name, limit, depth);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void CountStep(FlangText name, double depth) {
        if (++steps > maxSteps) throw Passed("step-limit", name, maxSteps, depth);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void CheckDepth(FlangText name, double depth) {
        if (depth > maxDepth) throw Passed("depth-limit", name, maxDepth, depth);
    }

    // An overflow cannot be caught, so whatever can recur asks first.
    public static void CheckStack() => RuntimeHelpers.EnsureSufficientExecutionStack();

    public static void SetLimits(long steps, long depth) {
        if (steps < 0 || depth < 0) {
            throw new ArgumentException(Render("host-bad-limit", steps < 0 ? "steps" : "depth"));
        }
        lock (Turn) (DefaultSteps, DefaultDepth) = (steps, depth);
    }

    public static void Start(long stepLimit, long depthLimit) {
        steps = 0;
        maxSteps = stepLimit == 0 ? long.MaxValue : stepLimit;
        maxDepth = depthLimit == 0 ? double.PositiveInfinity : depthLimit;
        InClause = false;
    }

    // A handler runs on top of the full stack, so each only notes what happened.
    static string? Attempt<T>(Func<T> work, out T value) {
        value = default!;
        try {
            value = work();
            return null;
        } catch (InsufficientExecutionStackException) {
            return "host-stack";
        } catch (OutOfMemoryException) {
            return "out-of-memory";
        }
    }

    public static T Guarded<T>(Func<T> work) =>
        Attempt(work, out T value) is string key ? throw Failure(key) : value;

    public static T OnLargeStack<T>(Func<T> work) {
        T value = default!;
        Exception? failure = null;
        var thread = new Thread(() => {
            try {
                value = Guarded(work);
            } catch (Exception error) {
                failure = error;
            }
        }, StackBytes);
        thread.Start();
        thread.Join();
        if (failure is not null) ExceptionDispatchInfo.Throw(failure);
        return value;
    }

    // A call is pure, so one that outgrows its caller's stack is just made again on a large one.
    public static T ForHost<T>(Func<T> work) {
        lock (Turn) {
            return Attempt(work, out T value) switch {
                null => value,
                "host-stack" => OnLargeStack(work),
                string key => throw Failure(key),
            };
        }
    }
}
