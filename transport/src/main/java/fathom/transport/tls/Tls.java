package fathom.transport.tls;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Mutual TLS for one channel: both ends show a certificate. */
public record Tls(SSLContext context) {
  /** The only version of TLS that any channel uses. */
  public static final String PROTOCOL = "TLSv1.3";

  public SSLEngine serverEngine() {
    SSLEngine engine = engine(false);
    engine.setNeedClientAuth(true);
    return engine;
  }

  public SSLEngine clientEngine() {
    return engine(true);
  }

  private SSLEngine engine(boolean isClient) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(isClient);
    engine.setEnabledProtocols(new String[] {PROTOCOL});
    return engine;
  }
}
