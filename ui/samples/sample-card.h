#pragma once

#include "model/session.h"
#include "widgets.h"

/* One sample in the sample panel, whose "samples" actions it uses. */
#define RF_TYPE_SAMPLE_CARD (rf_sample_card_get_type())
G_DECLARE_FINAL_TYPE(RfSampleCard, rf_sample_card, RF, SAMPLE_CARD, AdwBin)

RfSampleCard *rf_sample_card_new(const char *id);
void rf_sample_card_show(RfSampleCard *self, const RfSample *sample, gboolean in_use);
void rf_sample_card_show_initial(RfSampleCard *self, const char *title, const char *place, gboolean in_use);
void rf_sample_card_show_sampling(RfSampleCard *self, const RfSampling *sampling, const char *step_title);
