package dev.mochi.runtime;

/** A {@code try} that tells all that is known of the panic. */
public final class Attempts {
  private Attempts() {}

  public static RefList<Str> run(Fun body) {
    Sharing.enterTry();
    try {
      body.invoke();
      return Strings.listOf();
    } catch (Panic panic) {
      String place = Failures.placeOf(panic);
      int colon = place.lastIndexOf(':');
      String file = place.substring(0, colon);
      return Strings.listOf(panic.code(), panic.getMessage(), file, place.substring(colon + 1));
    } finally {
      Sharing.leaveTry();
    }
  }
}
