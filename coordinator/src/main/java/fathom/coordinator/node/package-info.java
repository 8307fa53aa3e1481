/**
 * Assembles the processes of {@code fathom coordinator} and {@code fathom batch}. It is the only
 * package of the coordinator that may depend on {@code fathom.report}.
 */
package fathom.coordinator.node;
