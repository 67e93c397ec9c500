// {{banner}}
package flang.{{m}}.runtime;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Failures, limits and the stack. The wording of a failure is in the program's description. */
public final class FlangCall {
  record Message(String code, String wording) {}

  static final long STACK_BYTES = 256L << 20;
  static final Map<String, Message> MESSAGES = new HashMap<>();
  static long defaultSteps;
  static long defaultDepth;
  private static long steps;
  private static long maxSteps;
  private static double maxDepth;
  public static boolean inClause;

  private FlangCall() {}

  static String render(String key, Object... holes) {
    String[] pieces = MESSAGES.get(key).wording.split("(?=\\{\\d\\})");
    StringBuilder text = new StringBuilder();
    for (String piece : pieces) {
      if (piece.matches("(?s)\\{\\d\\}.*")) {
        Object hole = holes[piece.charAt(1) - '0'];
        text.append(hole instanceof Double number ? Ops.show(number) : hole);
        text.append(piece, 3, piece.length());
      } else {
        text.append(piece);
      }
    }
    return text.toString();
  }

  public static FlangException failure(String key, Object... holes) {
    return new FlangException(MESSAGES.get(key).code, render(key, holes));
  }

  public static void countStep(Text name, double depth) {
    if (++steps > maxSteps) throw failure("step-limit", name, maxSteps, depth);
  }

  public static void checkDepth(Text name, double depth) {
    if (depth > maxDepth) throw failure("depth-limit", name, maxDepth, depth);
  }

  public static synchronized void setLimits(long steps, long depth) {
    if (steps < 0 || depth < 0) {
      throw new IllegalArgumentException(render("host-bad-limit", steps < 0 ? "steps" : "depth"));
    }
    defaultSteps = steps;
    defaultDepth = depth;
  }

  static void start(long stepLimit, long depthLimit) {
    steps = 0;
    maxSteps = stepLimit == 0 ? Long.MAX_VALUE : stepLimit;
    maxDepth = depthLimit == 0 ? Double.POSITIVE_INFINITY : depthLimit;
    inClause = false;
  }

  static <T> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (StackOverflowError error) {
      throw failure("host-stack");
    } catch (OutOfMemoryError error) {
      throw failure("out-of-memory");
    }
  }

  static <T> T onLargeStack(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(
              () -> guarded(work), task -> new Thread(null, task, "flang", STACK_BYTES).start())
          .join();
    } catch (CompletionException error) {
      throw error.getCause() instanceof RuntimeException cause ? cause : error;
    }
  }

  /** A call is pure, so one that outgrows its caller's stack is just made again on a large one. */
  public static synchronized <T> T forHost(Supplier<T> work) {
    try {
      return work.get();
    } catch (StackOverflowError error) {
      return onLargeStack(work);
    } catch (OutOfMemoryError error) {
      throw failure("out-of-memory");
    }
  }
}
