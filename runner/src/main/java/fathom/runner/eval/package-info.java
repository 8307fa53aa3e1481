/**
 * {@code fathom eval}: constant expressions, and their prompt. It builds on {@code fathom.runner}.
 */
package fathom.runner.eval;
