package dev.mochi.runtime.interop;

import dev.mochi.runtime.Exit;
import dev.mochi.runtime.ExpectationFailure;
import dev.mochi.runtime.JavaValues;
import dev.mochi.runtime.Kind;
import dev.mochi.runtime.Panic;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Type;

/** What comes back from a call into Java: a value or an exception. */
public final class JavaCalls {
  private JavaCalls() {}

  public static Object present(Object value) {
    if (value == null) {
      throw new Mismatch("Java gave null where a value is needed; take it as an optional, `T?`");
    }
    return value;
  }

  public static Str text(Object value) {
    return value instanceof String text ? Str.of(text) : received(value, Type.STRING);
  }

  public static <T> T received(Object value, Type type) {
    if (type.kind != Kind.OPTIONAL && type.kind != Kind.ANY) {
      present(value);
    }
    try {
      return JavaValues.fromJava(value, type);
    } catch (Panic panic) {
      throw panic.code() == Panic.CAST ? new Mismatch(panic.getMessage()) : panic;
    }
  }

  /** The panic for whatever a call threw. That of a Mochi function which Java called is kept. */
  public static Panic failed(String callee, Throwable failure) {
    if (failure instanceof Mismatch) {
      return new Panic(Panic.FOREIGN, callee + ": " + failure.getMessage());
    }
    if (failure instanceof Panic panic) {
      return panic;
    }
    if (failure instanceof Exit exit) {
      throw exit;
    }
    if (failure instanceof ExpectationFailure || failure instanceof VirtualMachineError) {
      throw (Error) failure;
    }
    return new Panic(Panic.FOREIGN, callee + " threw " + failure, failure);
  }

  public static Panic failedConversion(Throwable failure) {
    if (failure instanceof Mismatch) {
      return new Panic(Panic.CAST, failure.getMessage());
    }
    if (failure instanceof ClassCastException && failure.getMessage() != null) {
      // The rest of the message is about modules and class loaders.
      return new Panic(Panic.CAST, failure.getMessage().split(" \\(")[0]);
    }
    return failed("Java", failure);
  }
}
