import java.math.BigInteger;

class Main {
  static BigInteger arctanOfInverse(long x, BigInteger unit) {
    BigInteger term = unit.divide(BigInteger.valueOf(x));
    BigInteger total = term;
    for (long n = 3; term.signum() != 0; n += 2) {
      term = term.negate().divide(BigInteger.valueOf(x * x));
      total = total.add(term.divide(BigInteger.valueOf(n)));
    }
    return total;
  }

  public static void main(String[] args) {
    BigInteger cents = BigInteger.ZERO;
    BigInteger rate = BigInteger.valueOf(100002);
    BigInteger whole = BigInteger.valueOf(100000);
    for (long day = 0; day < 3000000; day++) {
      cents = cents.multiply(rate).divide(whole).add(BigInteger.valueOf(day % 997));
    }
    System.out.println(cents);

    BigInteger unit = BigInteger.TEN.pow(40010);
    BigInteger four = BigInteger.valueOf(4);
    BigInteger quarter = arctanOfInverse(5, unit).multiply(four).subtract(arctanOfInverse(239, unit));
    String pi = quarter.multiply(four).toString();
    System.out.println(pi.substring(0, 20) + " " + pi.substring(39980, 40000));
  }
}
