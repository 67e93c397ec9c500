// {{banner}}
#nullable enable
using Microsoft.Win32.SafeHandles;
using System;
using System.Buffers;
using System.IO;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Unicode;

namespace {{M}}Runtime;

// The driver: answer requests, one to a line, until the input ends.
sealed class FlangCli {
    const int MaxRequestBytes = 256 << 20;
    const int ClosedPipe = 128 + 13; // What a shell reports for SIGPIPE, which .NET ignores.

    readonly Stream output = OpenOutput();
    MemoryStream line = new();
    long size, number;

    // The console's own stream hides that a pipe is closed.
    static Stream OpenOutput() {
        if (OperatingSystem.IsWindows()) return Console.OpenStandardOutput();
        var direct = new FileStream(new SafeFileHandle(1, false), FileAccess.Write, 0);
        return direct.CanSeek ? Console.OpenStandardOutput() : direct;
    }

    // Outside Windows, `HResult` is `errno`.
    static FlangException StreamFailure(string key, string subject, Exception error) {
        if (error.HResult == 32) Environment.Exit(ClosedPipe);
        string cause = error.HResult switch {
            21 => "cause-directory",
            28 or 122 => "cause-full",
            _ => "cause-other",
        };
        return FlangCall.Failure(key, FlangCall.Render(subject), FlangCall.Render(cause));
    }

    string Decode() {
        var bytes = line.GetBuffer().AsSpan(0, (int)size);
        var units = new char[size];
        var status = Utf8.ToUtf16(bytes, units, out int read, out int count, false);
        if (status != OperationStatus.Done) {
            throw FlangCall.Failure("driver-not-text", number, read + 1);
        }
        int mark = number == 1 && units is ['\ufeff', ..] ? 1 : 0;
        return new string(units, mark, count - mark);
    }

    void EndLine() {
        number++;
        string? text = size > MaxRequestBytes ? null : Decode();
        (line, size) = (new(), 0);
        if (text is not null && !text.AsSpan().ContainsAnyExcept(" \t\r")) return;
        string reply = text is null
            ? Request.Refusal(FlangCall.Failure("driver-too-large"))
            : new Request(text).Answer();
        try {
            output.Write(Encoding.UTF8.GetBytes(reply + "\n"));
        } catch (Exception error) when (error is IOException or UnauthorizedAccessException) {
            throw StreamFailure("io-write", "subject-output", error);
        }
    }

    void Keep(ReadOnlySpan<byte> piece) {
        if ((size += piece.Length) <= MaxRequestBytes) line.Write(piece);
    }

    int Serve() {
        Stream input = Console.OpenStandardInput();
        var chunk = new byte[1 << 16];
        try {
            for (int count; (count = input.Read(chunk)) > 0;) {
                var rest = chunk.AsSpan(0, count);
                for (int end; (end = rest.IndexOf((byte)'\n')) >= 0; rest = rest[(end + 1)..]) {
                    Keep(rest[..end]);
                    EndLine();
                }
                Keep(rest);
            }
        } catch (Exception error) when (error is IOException or UnauthorizedAccessException) {
            throw StreamFailure("io-read", "subject-input", error);
        }
        if (size > 0) EndLine();
        return 0;
    }

    static int Main() {
        RuntimeHelpers.RunClassConstructor(typeof(global::Flang.{{M}}).TypeHandle);
        try {
            return FlangCall.OnLargeStack(new FlangCli().Serve);
        } catch (FlangException error) {
            byte[] complaint = Encoding.UTF8.GetBytes($"{error.Code}: {error.Message}\n");
            Console.OpenStandardError().Write(complaint);
            return 1;
        }
    }
}
