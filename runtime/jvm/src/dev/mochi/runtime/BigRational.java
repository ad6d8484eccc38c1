package dev.mochi.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;

/** A {@code bigrat}: a fraction in its lowest terms, with a positive denominator. */
public final class BigRational implements Comparable<BigRational> {
  private final BigInteger numerator;
  private final BigInteger denominator;

  private BigRational(BigInteger numerator, BigInteger denominator) {
    this.numerator = numerator;
    this.denominator = denominator;
  }

  public static BigRational of(BigInteger numerator, BigInteger denominator) {
    if (denominator.signum() == 0) {
      throw Panic.divisionByZero();
    }
    BigInteger common = numerator.gcd(denominator);
    BigInteger divisor = denominator.signum() < 0 ? common.negate() : common;
    return new BigRational(numerator.divide(divisor), denominator.divide(divisor));
  }

  public static BigRational of(BigInteger whole) {
    return new BigRational(whole, BigInteger.ONE);
  }

  /** Exactly. The number is finite. */
  public static BigRational of(double number) {
    BigDecimal exact = new BigDecimal(number);
    return of(exact.unscaledValue(), BigInteger.TEN.pow(exact.scale()));
  }

  public static BigInteger readWhole(Str digits) {
    return new BigInteger(digits.toString());
  }

  /** Null if it does not fit. */
  public static Long toInt(BigInteger whole) {
    return whole.bitLength() < Long.SIZE ? whole.longValue() : null;
  }

  public BigInteger numerator() {
    return numerator;
  }

  public BigInteger denominator() {
    return denominator;
  }

  public BigRational add(BigRational other) {
    return of(
        numerator.multiply(other.denominator).add(other.numerator.multiply(denominator)),
        denominator.multiply(other.denominator));
  }

  public BigRational subtract(BigRational other) {
    return add(other.negate());
  }

  public BigRational multiply(BigRational other) {
    return of(numerator.multiply(other.numerator), denominator.multiply(other.denominator));
  }

  public BigRational divide(BigRational other) {
    return of(numerator.multiply(other.denominator), denominator.multiply(other.numerator));
  }

  public BigRational negate() {
    return new BigRational(numerator.negate(), denominator);
  }

  public BigRational abs() {
    return new BigRational(numerator.abs(), denominator);
  }

  /** The nearest float. */
  public double doubleValue() {
    // A 62-bit quotient, whose last bit says whether it was exact, rounds as the fraction does.
    int shift = 62 - (numerator.abs().bitLength() - denominator.bitLength());
    BigInteger top = numerator.abs().shiftLeft(Math.max(shift, 0));
    BigInteger[] division = top.divideAndRemainder(denominator.shiftLeft(Math.max(-shift, 0)));
    long quotient = division[0].longValue() | division[1].signum();
    return numerator.signum() * Math.scalb((double) quotient, -shift);
  }

  @Override
  public int compareTo(BigRational other) {
    return numerator.multiply(other.denominator).compareTo(other.numerator.multiply(denominator));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof BigRational ratio
        && numerator.equals(ratio.numerator)
        && denominator.equals(ratio.denominator);
  }

  @Override
  public int hashCode() {
    return Hashes.mix(Hashes.of(numerator), Hashes.of(denominator));
  }

  @Override
  public String toString() {
    return numerator + "/" + denominator;
  }
}
