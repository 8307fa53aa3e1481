package fathom.protocol.wire;

/** What a node's actor receives: a {@link Message} from another node, or an event of its own. */
public interface Signal {}
