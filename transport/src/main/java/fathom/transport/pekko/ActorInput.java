package fathom.transport.pekko;

/**
 * What a node's actor receives: a {@link ControlMessage} from another node, or an event of its own.
 */
public interface ActorInput {}
