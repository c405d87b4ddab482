/**
 * Real Storm daemons and a Kafka broker for tests. Extend a test class with {@link
 * dev.conch.cluster.harness.SharedCluster}, and ask for the cluster as a parameter.
 */
package dev.conch.cluster.harness;
