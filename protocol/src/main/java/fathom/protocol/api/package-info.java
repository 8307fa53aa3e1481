/**
 * The bodies of the HTTP API, which {@code openapi.yaml} describes. Their fields are promises to
 * users, so they are kept apart from the search's own records. They depend on {@code
 * fathom.protocol}, and only {@link fathom.protocol.api.Json} on Jackson.
 */
package fathom.protocol.api;
