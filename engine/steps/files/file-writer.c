#include "steps/files/file-writer.h"

gboolean rf_file_writer_start(RfOperator *op, GError **error)
{
    RfFileWriter *self = (RfFileWriter *)op;
    self->file = rf_replacement_new(self->path, error);
    return self->file != NULL;
}

gboolean rf_file_writer_write(RfFileWriter *self, RfText bytes, GError **error)
{
    gboolean copies = self->adds && !self->begun;
    self->begun = TRUE;
    return (!copies || rf_replacement_copy_old(self->file, self->op.cancellable, error)) &&
           rf_replacement_write(self->file, bytes.bytes, bytes.length, error);
}

static gboolean stays_untouched(const RfFileWriter *self)
{
    return self->adds && !self->begun;
}

gboolean rf_file_writer_end(RfFileWriter *self, GError **error)
{
    return stays_untouched(self) || rf_replacement_sync(self->file, error);
}

gboolean rf_file_writer_commit(RfOperator *op, GError **error)
{
    RfFileWriter *self = (RfFileWriter *)op;
    return stays_untouched(self) || rf_replacement_commit(self->file, error);
}

void rf_file_writer_clear(RfOperator *op)
{
    RfFileWriter *self = (RfFileWriter *)op;
    rf_replacement_free(self->file);
    g_free(self->path);
}
