pub(super) mod boids;
pub(super) mod churn;
pub(super) mod forest;
pub(super) mod swarm;
