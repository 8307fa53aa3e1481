/**
 * Runs the model again to confirm a path or a lasso. It depends on {@code expand}, {@code explain}
 * and what they use.
 */
package fathom.tla.replay;
