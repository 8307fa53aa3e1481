/**
 * Gives the states that {@code --reduce} merges one normal form, in which parts are dropped, capped
 * or reset. A search stores only normal forms. It may depend on {@code state} and {@code value}.
 */
package fathom.tla.normal;
