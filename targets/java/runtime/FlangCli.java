// {{banner}}
package flang.{{m}}.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/** The driver: answer requests, one to a line, until the input ends. */
public final class FlangCli {
  private static final int MAX_REQUEST_BYTES = 256 << 20;
  // What a shell reports for SIGPIPE, which Java ignores.
  private static final int CLOSED_PIPE = 128 + 13;

  private final OutputStream output = new FileOutputStream(FileDescriptor.out);
  private ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long size;
  private long number;

  private FlangCli() {}

  /** Java tells the cause only by its wording. */
  private static FlangException streamFailure(String key, String subject, IOException error) {
    String reason = String.valueOf(error.getMessage());
    if (reason.contains("pipe")) System.exit(CLOSED_PIPE);
    String cause =
        reason.contains("space") || reason.contains("quota") ? "full"
        : reason.contains("directory") ? "directory"
        : reason.contains("denied") ? "denied" : "other";
    return FlangCall.failure(key, FlangCall.render(subject), FlangCall.render("cause-" + cause));
  }

  private String decode() {
    ByteBuffer bytes = ByteBuffer.wrap(line.toByteArray());
    CharBuffer units = CharBuffer.allocate(bytes.remaining());
    if (UTF_8.newDecoder().decode(bytes, units, true).isError()) {
      throw FlangCall.failure("driver-not-text", number, bytes.position() + 1);
    }
    boolean hasMark = units.flip().hasRemaining() && number == 1 && units.get(0) == 0xfeff;
    return units.position(hasMark ? 1 : 0).toString();
  }

  private void endLine() {
    number++;
    String text = size > MAX_REQUEST_BYTES ? null : decode();
    line = new ByteArrayOutputStream();
    size = 0;
    if (text != null && text.matches("[ \t\r]*+")) return;
    String reply =
        text == null
            ? Request.refusal(FlangCall.failure("driver-too-large"))
            : Request.answer(text);
    try {
      output.write(reply.concat("\n").getBytes(UTF_8));
    } catch (IOException error) {
      throw streamFailure("io-write", "subject-output", error);
    }
  }

  private Void serve() {
    byte[] chunk = new byte[1 << 16];
    try {
      for (int count; (count = System.in.read(chunk)) >= 0; ) {
        for (int from = 0, end = 0; from < count; from = ++end) {
          while (end < count && chunk[end] != '\n') end++;
          size += end - from;
          if (size <= MAX_REQUEST_BYTES) line.write(chunk, from, end - from);
          if (end < count) endLine();
        }
      }
    } catch (IOException error) {
      throw streamFailure("io-read", "subject-input", error);
    }
    if (size > 0) endLine();
    return null;
  }

  public static void main(String[] arguments) throws ClassNotFoundException {
    Class.forName("flang.{{m}}.{{M}}");
    try {
      FlangCall.onLargeStack(new FlangCli()::serve);
    } catch (FlangException error) {
      System.err.writeBytes((error.code() + ": " + error.message() + "\n").getBytes(UTF_8));
      System.exit(1);
    }
  }
}
