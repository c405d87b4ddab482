package dev.conch.storm.internal.task;

import dev.conch.connector.Fault;
import dev.conch.storm.internal.child.Supervisor;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.wire.FromChild;

/** Has a task measured at the end of each of its supervisor's turns. */
record MeteredTask(HostTask task) implements Supervisor.Task {
  @Override
  public boolean afterTurn() {
    task.measure();
    return task.afterTurn();
  }

  @Override
  public void beforeTurn(long now) {
    task.beforeTurn(now);
  }

  @Override
  public void carryOut(Effect effect) {
    task.carryOut(effect);
  }

  @Override
  public long dueAt() {
    return task.dueAt();
  }

  @Override
  public void childStarted(long pid, boolean replacement) {
    task.childStarted(pid, replacement);
  }

  @Override
  public void fault(Fault fault) {
    task.fault(fault);
  }

  @Override
  public void log(FromChild.Log line) {
    task.log(line);
  }

  @Override
  public void metric(FromChild.Metric metric) {
    task.metric(metric);
  }

  @Override
  public void measured(int tuples, long roundTripNanos) {
    task.measured(tuples, roundTripNanos);
  }
}
