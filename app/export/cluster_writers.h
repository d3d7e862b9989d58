#pragma once

#include "findings/finding.h"
#include "present/catalogue.h"
#include "present/cluster_tables.h"

namespace npuscope {

/// The document holds all five tables of the cluster.
std::string clusterAsJson(const Run& run, const Cluster& cluster, Translator translate);
/// The ranks that are open, the findings that span them, and the first rows of each table.
std::string clusterAsText(const Run& run, const Diagnosis& diagnosis, std::size_t mostRows,
                          Translator translate);

} // namespace npuscope
