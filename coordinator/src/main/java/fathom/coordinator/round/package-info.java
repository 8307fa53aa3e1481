/**
 * The barrier rounds that every kind of exploration is written in. It depends only on {@code
 * fathom.protocol} and {@code fathom.model}.
 */
package fathom.coordinator.round;
