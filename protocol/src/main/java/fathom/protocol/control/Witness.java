package fathom.protocol.control;

import fathom.model.Finding;

/**
 * A finding, and a state at which it was met.
 *
 * @param state the least {@code Fingerprint.high} of such states, by {@link Math#min}, so that the
 *     trace does not depend on scheduling; 0 for a finding in the initial states
 */
public record Witness(Finding finding, long state) {}
