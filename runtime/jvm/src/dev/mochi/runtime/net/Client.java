package dev.mochi.runtime.net;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The one HTTP client. It trusts Java's trust store if one is named, or else SSL_CERT_FILE. */
final class Client {
  private static final AtomicReference<HttpClient> SHARED = new AtomicReference<>();

  private Client() {}

  static HttpClient shared() throws IOException {
    if (SHARED.get() == null) {
      HttpClient.Builder client = HttpClient.newBuilder();
      String authorities = Objects.requireNonNullElse(System.getenv("SSL_CERT_FILE"), "").strip();
      if (!authorities.isEmpty() && System.getProperty("javax.net.ssl.trustStore") == null) {
        client.sslContext(trusting(authorities));
      }
      SHARED.compareAndSet(null, client.build());
    }
    return SHARED.get();
  }

  private static SSLContext trusting(String path) throws IOException {
    try (InputStream file = new FileInputStream(path)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(file)) {
        store.setCertificateEntry(Integer.toString(store.size()), each);
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException("cannot read the certificates in SSL_CERT_FILE: " + e.getMessage());
    }
  }
}
