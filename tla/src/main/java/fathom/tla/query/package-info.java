/**
 * Remembers what operators and the bodies of quantifiers compute, under the slots that they read.
 * Their caller then depends on the result, and not on those slots. It depends on {@code runtime}
 * and {@code state}.
 */
package fathom.tla.query;
