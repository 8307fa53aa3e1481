package fathom.transport.pekko;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import fathom.transport.Endpoint;
import fathom.transport.tls.Tls;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.remote.RemoteTransportException;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import scala.Option;

/** Starts the actor system of a coordinator or a worker. */
public final class ActorSystems {
  /** How long a node may be silent before it is suspected: longer than any garbage collection. */
  public static final Duration SUSPECT_AFTER = Duration.ofSeconds(15);

  private ActorSystems() {}

  public static ActorSystem<ActorInput> start(
      Behavior<ActorInput> actor, Endpoint endpoint, Duration suspectAfter) throws IOException {
    Tls tls = endpoint.tls();
    Map<String, Object> settings =
        Map.of(
            "pekko.remote.artery.transport", tls == null ? "tcp" : "tls-tcp",
            "pekko.remote.artery.bind.hostname", endpoint.host(),
            "pekko.remote.artery.canonical.hostname", Endpoint.bracketed(endpoint.advertised()),
            "pekko.remote.artery.canonical.port", endpoint.port(),
            "pekko.cluster.failure-detector.acceptable-heartbeat-pause", suspectAfter);
    Config config =
        ConfigFactory.parseMap(settings)
            .withFallback(ConfigFactory.parseResources(ActorSystems.class, "node.conf"));
    var setup = ActorSystemSetup.create(BootstrapSetup.create(ConfigFactory.load(config)));
    if (tls != null) {
      setup = setup.and(SSLEngineProviderSetup.create(system -> new Engines(tls)));
    }
    try {
      return ActorSystem.create(actor, "fathom", setup);
    } catch (RemoteTransportException e) {
      throw endpoint.cannotListen(e);
    }
  }

  /** The handshake has checked the peer's cluster and role, so a session needs no more checks. */
  private record Engines(Tls tls) implements SSLEngineProvider {
    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
      return tls.serverEngine();
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
      return tls.clientEngine();
    }

    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
      return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
      return Option.empty();
    }
  }
}
