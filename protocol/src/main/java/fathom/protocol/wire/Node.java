package fathom.protocol.wire;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.Map;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;

/** Starts the actor system of a coordinator or a worker, on a free port. */
public final class Node {
  /** How long a node may be silent before it is suspected: longer than any garbage collection. */
  public static final Duration PATIENCE = Duration.ofSeconds(30);

  private Node() {}

  public static ActorSystem<Signal> start(Behavior<Signal> actor, String host, Duration patience) {
    Config config =
        ConfigFactory.parseMap(
                Map.of(
                    "pekko.remote.artery.canonical.hostname",
                    host,
                    "pekko.cluster.failure-detector.acceptable-heartbeat-pause",
                    patience))
            .withFallback(ConfigFactory.parseResources(Node.class, "node.conf"));
    return ActorSystem.create(actor, "fathom", ConfigFactory.load(config));
  }
}
