/**
 * Caches the results of actions and predicates under the slots that they read. It depends on {@code
 * step} and {@code state}.
 */
package fathom.tla.memo;
