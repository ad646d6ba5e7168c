#pragma once

#include "core/domain/tooth_id.h"
#include "core/project/storage/case_store.h"

class QComboBox;
class QFormLayout;
class QWidget;

namespace pantomo {

class AppContext;

/// Asks for the peer, naming the patient, and queues the signed report in the background. Throws Error if no PACS is
/// configured.
void askToSendReport(AppContext& context, QWidget* parent, const RadiographRecord& record, Notation notation);

/// Adds to a signing form the choice of the peer that gets the report, preset to the last choice. Returns null if the
/// project has no active peer.
QComboBox* addDestinationChoice(const Project& project, QFormLayout* form);
/// Stores the choice, and queues the signed report in the background unless no peer is chosen.
void sendToChosenDestination(AppContext& context, const QComboBox& choice, Id radiograph, Notation notation);

} // namespace pantomo
