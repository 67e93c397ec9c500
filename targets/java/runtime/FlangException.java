// {{banner}}
package flang.{{m}}.runtime;

/** What a function throws when its evaluation fails. */
public final class FlangException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final String code;

  FlangException(String code, String message) {
    super(message);
    this.code = code;
  }

  public String code() {
    return code;
  }

  public String message() {
    return getMessage();
  }
}
