/**
 * Lets a person step through a spec: the steps from a state, expressions in it, and a search from
 * it. It may depend on {@code fathom.tla}, and on all that that depends on.
 */
package fathom.tla.explore;
