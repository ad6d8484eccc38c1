import java.math.BigDecimal;
import java.math.RoundingMode;

class Main {
  public static void main(String[] args) {
    BigDecimal rate = new BigDecimal("0.19"), total = BigDecimal.ZERO;
    for (int n = 0; n < 3000000; n++) {
      BigDecimal net = new BigDecimal(n % 500 + ".95").multiply(BigDecimal.valueOf(n % 7));
      total = total.add(net.add(net.multiply(rate).setScale(2, RoundingMode.HALF_EVEN)));
    }
    System.out.println(total.toPlainString());
  }
}
