<abi-corpus version='2.1' soname='libpredict.so.2'>
  <elf-function-symbols>
    <elf-symbol name='pred_cause_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_character_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_character_move' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_character_receive' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_character_tick' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_check_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_advance' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_alias' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_clock' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_command' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_connect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_connect_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_controlled' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_count_traffic' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_drawn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_drawn_rows' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_is_predicted' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_join' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_leave' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_loaded' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_next_event' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_pending_messages' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_player' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_present' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_receive' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_receive_report' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_receive_state' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_received' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_reconcile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_recorded' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_rejoin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_release_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_send' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_send_message' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_set_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_set_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_set_predicting' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_set_round_trip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_set_token' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_simulated' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_stats' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_take_actions' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_tell_world' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_tune' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_update' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_update_kind' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_client_verdict' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_connect_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_drop_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_game_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_game_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_game_init_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_gate_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_gate_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_gate_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_gate_flush' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_gate_poll' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_gate_refuse' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_gate_update' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_leave_reason_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_listen_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_reason_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_recorder_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_recorder_create_flight' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_recorder_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_recorder_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_recorder_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_recorder_status' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_recording_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_replay_client' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_replay_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_replay_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_replay_get_stats' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_replay_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_replay_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_result_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_admit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_advance' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_column' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_count_traffic' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_despawn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_flush' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_get_stats' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_join' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_kick' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_leave' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_listen' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_listen_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_mark' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_move' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_pending_messages' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_poll' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_receive' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_remove' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_report' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_reseat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_roles' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_send_message' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_set_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_set_role' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_shows' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_spawn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_state' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_state_due' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_tick' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_room_update' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_self_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_spawn_id' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_add' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_command' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_delta' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_despawn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_emit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_is_rerun' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_mark' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_memo' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_random' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_refuse' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_remove' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_rewind' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_role' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_rows' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_set_role' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_spawn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_tick' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_step_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_tick_unwrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_value_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='text.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <enum-decl name='pred_cause' id='17550cd3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_CAUSE_UNEXPLAINED' value='0'/>
      <enumerator name='PRED_CAUSE_LATE_INPUT' value='1'/>
      <enumerator name='PRED_CAUSE_COMMAND_MOVED' value='2'/>
      <enumerator name='PRED_CAUSE_COMMAND_REFUSED' value='3'/>
      <enumerator name='PRED_CAUSE_GRANT' value='4'/>
      <enumerator name='PRED_CAUSE_SHOVE' value='5'/>
      <enumerator name='PRED_CAUSE_TELEPORT' value='6'/>
      <enumerator name='PRED_CAUSE_CONTACT' value='7'/>
      <enumerator name='PRED_CAUSE_PEER_INPUT' value='8'/>
      <enumerator name='PRED_CAUSE_COUNT' value='9'/>
    </enum-decl>
    <enum-decl name='pred_drop' id='bfb0b085'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_DROP_MALFORMED' value='0'/>
      <enumerator name='PRED_DROP_OLD' value='1'/>
      <enumerator name='PRED_DROP_FAR' value='2'/>
      <enumerator name='PRED_DROP_EPOCH' value='3'/>
      <enumerator name='PRED_DROP_OVERSIZED' value='4'/>
      <enumerator name='PRED_DROP_FLOOD' value='5'/>
      <enumerator name='PRED_DROP_BASELINE' value='6'/>
      <enumerator name='PRED_DROP_UNSENT' value='7'/>
      <enumerator name='PRED_DROP_COUNT' value='8'/>
    </enum-decl>
    <enum-decl name='pred_leave_reason' id='60598cc4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_LEAVE_CLOSED' value='0'/>
      <enumerator name='PRED_LEAVE_TIMEOUT' value='1'/>
      <enumerator name='PRED_LEAVE_TRANSPORT' value='2'/>
      <enumerator name='PRED_LEAVE_MISMATCH' value='3'/>
      <enumerator name='PRED_LEAVE_REFUSED' value='4'/>
      <enumerator name='PRED_LEAVE_KICKED' value='5'/>
      <enumerator name='PRED_LEAVE_ABUSE' value='6'/>
      <enumerator name='PRED_LEAVE_RESTART' value='7'/>
      <enumerator name='PRED_LEAVE_MOVED' value='8'/>
    </enum-decl>
    <enum-decl name='pred_result' id='7dc35891'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_OK' value='0'/>
      <enumerator name='PRED_ERROR_ARGUMENT' value='1'/>
      <enumerator name='PRED_ERROR_DESCRIPTION' value='2'/>
      <enumerator name='PRED_ERROR_SETTING' value='3'/>
      <enumerator name='PRED_ERROR_MEMORY' value='4'/>
      <enumerator name='PRED_ERROR_NOT_FOUND' value='5'/>
      <enumerator name='PRED_ERROR_EXISTS' value='6'/>
      <enumerator name='PRED_ERROR_FULL' value='7'/>
      <enumerator name='PRED_ERROR_RATE' value='8'/>
      <enumerator name='PRED_ERROR_BUSY' value='9'/>
      <enumerator name='PRED_ERROR_NOT_READY' value='10'/>
      <enumerator name='PRED_ERROR_MESSAGE' value='11'/>
      <enumerator name='PRED_ERROR_REFUSED' value='12'/>
      <enumerator name='PRED_ERROR_TRANSPORT' value='13'/>
      <enumerator name='PRED_ERROR_FORMAT' value='14'/>
    </enum-decl>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='pred_cause' type-id='17550cd3' id='7deb2837'/>
    <typedef-decl name='pred_drop' type-id='bfb0b085' id='fba13fa1'/>
    <typedef-decl name='pred_leave_reason' type-id='60598cc4' id='6c56c4c0'/>
    <typedef-decl name='pred_result' type-id='7dc35891' id='5f2984cd'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <function-decl name='pred_result_text' mangled-name='pred_result_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_result_text'>
      <parameter type-id='5f2984cd'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_leave_reason_text' mangled-name='pred_leave_reason_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_leave_reason_text'>
      <parameter type-id='6c56c4c0'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_drop_text' mangled-name='pred_drop_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_drop_text'>
      <parameter type-id='fba13fa1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_reason_text' mangled-name='pred_reason_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_reason_text'>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_cause_text' mangled-name='pred_cause_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_cause_text'>
      <parameter type-id='7deb2837'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_version' mangled-name='pred_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_version'>
      <return type-id='8f92235e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tick.c' language='LANG_C11'>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='pred_tick' type-id='9c313c2d' id='7a1fc349'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <function-decl name='pred_tick_unwrap' mangled-name='pred_tick_unwrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_tick_unwrap'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='7a1fc349'/>
      <return type-id='7a1fc349'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='actions.c' language='LANG_C11'>
    <enum-decl name='pred_delivery' id='24d44ec0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_ORDERED' value='0'/>
      <enumerator name='PRED_DATAGRAM' value='1'/>
    </enum-decl>
    <typedef-decl name='pred_client' type-id='28bfbd74' id='04e43343'/>
    <typedef-decl name='pred_delivery' type-id='24d44ec0' id='0c1dd934'/>
    <pointer-type-def type-id='05168edf' size-in-bits='64' id='68c88d9c'/>
    <pointer-type-def type-id='04e43343' size-in-bits='64' id='c69c30a2'/>
    <pointer-type-def type-id='57e51f75' size-in-bits='64' id='17473ac2'/>
    <function-decl name='pred_client_set_input' mangled-name='pred_client_set_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_set_input'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_release_input' mangled-name='pred_client_release_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_release_input'>
      <parameter type-id='c69c30a2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_command' mangled-name='pred_client_command' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_command'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='90421557'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_take_actions' mangled-name='pred_client_take_actions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_take_actions'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='0c1dd934'/>
      <parameter type-id='68c88d9c'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pred_client_verdict' mangled-name='pred_client_verdict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_verdict'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='17473ac2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <class-decl name='pred_client' is-struct='yes' visibility='default' is-declaration-only='yes' id='28bfbd74'/>
  </abi-instr>
  <abi-instr address-size='64' path='character.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='192' id='ea00fd49'>
      <subrange length='3' type-id='f0981eec' id='56f209d2'/>
    </array-type-def>
    <enum-decl name='pred_presence' id='d9619585'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_PRESENCE_APPEARED' value='0'/>
      <enumerator name='PRED_PRESENCE_VANISHED' value='1'/>
      <enumerator name='PRED_PRESENCE_JOINED' value='2'/>
      <enumerator name='PRED_PRESENCE_LEFT' value='3'/>
    </enum-decl>
    <class-decl name='pred_character' size-in-bits='3904' is-struct='yes' visibility='default' id='6403e202'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='config' type-id='8d1d2812' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='game' type-id='30d5d85e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='trait' type-id='71d7a240' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_client_config' size-in-bits='2496' is-struct='yes' visibility='default' id='b11b80b3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='game' type-id='d94633cc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='allocator' type-id='79c45849' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='hooks' type-id='6d2172a0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='link' type-id='a7c0b6c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='estimator' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1312'>
        <var-decl name='caution' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='max_lead_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1376'>
        <var-decl name='max_slew' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='jump_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1440'>
        <var-decl name='max_fill_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='max_ticks_per_update' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1504'>
        <var-decl name='repeated_inputs' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='input_delay_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1568'>
        <var-decl name='input_delay_share' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='max_input_delay_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1632'>
        <var-decl name='history_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='record_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1696'>
        <var-decl name='max_rerun_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='drift_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1760'>
        <var-decl name='velocity_tolerance_mps' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='rotation_tolerance_rad' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1824'>
        <var-decl name='number_tolerance' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='contact_distance_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1888'>
        <var-decl name='tuning' type-id='bf53fce5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2080'>
        <var-decl name='min_interpolation_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='max_interpolation_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2144'>
        <var-decl name='max_extrapolation_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='effect_match_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2208'>
        <var-decl name='max_owned' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='max_unowned' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2272'>
        <var-decl name='max_relayed' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='max_states' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2336'>
        <var-decl name='max_effects' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='max_memos' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2400'>
        <var-decl name='max_events' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='event_mask' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2464'>
        <var-decl name='host_state_size' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_client_hooks' size-in-bits='640' is-struct='yes' visibility='default' id='3513016f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='join' type-id='3c75475b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='presence' type-id='fb653606' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='settle' type-id='2186f50e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='save' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='load' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='rerun' type-id='fdf88d5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='score' type-id='d35bd9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='profile_ns' type-id='b9b212f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='world' type-id='242fa526' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='base_pose' type-id='8c232fec' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_client_link' size-in-bits='256' is-struct='yes' visibility='default' id='41d5f085'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='receive' type-id='a05fa574' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='send' type-id='f276fcff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_pose' size-in-bits='384' is-struct='yes' visibility='default' id='46f756c2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='position' type-id='ea00fd49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rotation' type-id='c71a713b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='angle_rad' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_quat' size-in-bits='128' is-struct='yes' visibility='default' id='f50f1794'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='z' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='w' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_tuning' size-in-bits='192' is-struct='yes' visibility='default' id='f13369d6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='position_tolerance_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='jump_distance_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='jump_travel_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='slide_min_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='slide_max_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_character' type-id='6403e202' id='70bf065b'/>
    <typedef-decl name='pred_client_config' type-id='b11b80b3' id='8d1d2812'/>
    <typedef-decl name='pred_client_hooks' type-id='3513016f' id='6d2172a0'/>
    <typedef-decl name='pred_client_link' type-id='41d5f085' id='a7c0b6c4'/>
    <typedef-decl name='pred_pose' type-id='46f756c2' id='3a974041'/>
    <typedef-decl name='pred_presence' type-id='d9619585' id='283fb591'/>
    <typedef-decl name='pred_quat' type-id='f50f1794' id='c71a713b'/>
    <typedef-decl name='pred_tuning' type-id='f13369d6' id='bf53fce5'/>
    <pointer-type-def type-id='90f18d7a' size-in-bits='64' id='8c232fec'/>
    <qualified-type-def type-id='04e43343' const='yes' id='c8791973'/>
    <pointer-type-def type-id='c8791973' size-in-bits='64' id='efa2e71b'/>
    <qualified-type-def type-id='64c0a530' const='yes' id='9c53ba80'/>
    <pointer-type-def type-id='9c53ba80' size-in-bits='64' id='c1ced99e'/>
    <qualified-type-def type-id='c01a25c7' const='yes' id='eeab5b97'/>
    <pointer-type-def type-id='eeab5b97' size-in-bits='64' id='74c16a87'/>
    <pointer-type-def type-id='2ff32286' size-in-bits='64' id='d35bd9e8'/>
    <pointer-type-def type-id='70bf065b' size-in-bits='64' id='c9b062f0'/>
    <pointer-type-def type-id='3a974041' size-in-bits='64' id='5abf2ac0'/>
    <pointer-type-def type-id='9efbfb11' size-in-bits='64' id='b9b212f5'/>
    <pointer-type-def type-id='448057e4' size-in-bits='64' id='fdf88d5e'/>
    <pointer-type-def type-id='106b73ef' size-in-bits='64' id='3c75475b'/>
    <pointer-type-def type-id='fcbce3ca' size-in-bits='64' id='a05fa574'/>
    <pointer-type-def type-id='29ae0ab3' size-in-bits='64' id='f276fcff'/>
    <pointer-type-def type-id='016084c4' size-in-bits='64' id='2186f50e'/>
    <pointer-type-def type-id='21c92224' size-in-bits='64' id='fb653606'/>
    <pointer-type-def type-id='1a81754c' size-in-bits='64' id='242fa526'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <function-decl name='pred_character_init' mangled-name='pred_character_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_character_init'>
      <parameter type-id='c9b062f0'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='2622511a'/>
      <parameter type-id='2622511a'/>
      <parameter type-id='5b3acf01'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_character_move' mangled-name='pred_character_move' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_character_move'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a6c45d85'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_character_receive' mangled-name='pred_character_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_character_receive'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_character_tick' mangled-name='pred_character_tick' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_character_tick'>
      <parameter type-id='efa2e71b'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='7a1fc349'/>
    </function-decl>
    <function-type size-in-bits='64' id='90f18d7a'>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='5abf2ac0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='2ff32286'>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='74c16a87'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a6c45d85'/>
    </function-type>
    <function-type size-in-bits='64' id='9efbfb11'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='448057e4'>
      <parameter type-id='c894953d'/>
      <parameter type-id='7a1fc349'/>
      <parameter type-id='7a1fc349'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='106b73ef'>
      <parameter type-id='c1ced99e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='fcbce3ca'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='29ae0ab3'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='016084c4'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='8d33866f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='21c92224'>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='283fb591'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1a81754c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='45c4f2d8'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='create.c' language='LANG_C11'>
    <qualified-type-def type-id='8d1d2812' const='yes' id='ad978542'/>
    <pointer-type-def type-id='ad978542' size-in-bits='64' id='ad8702b8'/>
    <pointer-type-def type-id='c69c30a2' size-in-bits='64' id='2fe06618'/>
    <function-decl name='pred_client_memory' mangled-name='pred_client_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_memory'>
      <parameter type-id='ad8702b8'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pred_client_create' mangled-name='pred_client_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_create'>
      <parameter type-id='ad8702b8'/>
      <parameter type-id='2fe06618'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_destroy' mangled-name='pred_client_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_destroy'>
      <parameter type-id='c69c30a2'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='frame.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='1280' id='96a7173e'>
      <subrange length='160' type-id='f0981eec' id='d20f9a26'/>
    </array-type-def>
    <class-decl name='pred_correction' size-in-bits='1856' is-struct='yes' visibility='default' id='2a91633b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='predicted' type-id='a308508d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='actual' type-id='a308508d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='trait' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1568'>
        <var-decl name='field' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='element' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1632'>
        <var-decl name='cause' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='rerun_ticks' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1696'>
        <var-decl name='rerun_entities' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='tolerance' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1760'>
        <var-decl name='error_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='other' type-id='4ba4e92f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_event' size-in-bits='4224' is-struct='yes' visibility='default' id='d12bd551'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='pointer' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='detail' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='age_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='code' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='verdict' type-id='57e51f75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='effect' type-id='03d16b3d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='correction' type-id='0213d39c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='text' type-id='96a7173e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4096'>
        <var-decl name='misdraw' type-id='ee26ca5d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_misdraw' size-in-bits='128' is-struct='yes' visibility='default' id='d040cf28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='distance_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='seconds' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cause' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_correction' type-id='2a91633b' id='0213d39c'/>
    <typedef-decl name='pred_event' type-id='d12bd551' id='6976582c'/>
    <typedef-decl name='pred_misdraw' type-id='d040cf28' id='ee26ca5d'/>
    <pointer-type-def type-id='6976582c' size-in-bits='64' id='fa9d8b19'/>
    <function-decl name='pred_client_receive' mangled-name='pred_client_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_receive'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='9da381c4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_send' mangled-name='pred_client_send' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_send'>
      <parameter type-id='c69c30a2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_advance' mangled-name='pred_client_advance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_advance'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='90421557'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_reconcile' mangled-name='pred_client_reconcile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_reconcile'>
      <parameter type-id='c69c30a2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_present' mangled-name='pred_client_present' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_present'>
      <parameter type-id='c69c30a2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_update' mangled-name='pred_client_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_update'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='9da381c4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_next_event' mangled-name='pred_client_next_event' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_next_event'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='fa9d8b19'/>
      <return type-id='c894953d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='intake.c' language='LANG_C11'>
    <qualified-type-def type-id='322f5856' const='yes' id='007b4c66'/>
    <pointer-type-def type-id='007b4c66' size-in-bits='64' id='0e191ba4'/>
    <qualified-type-def type-id='509f6ce9' const='yes' id='67d43bf9'/>
    <pointer-type-def type-id='67d43bf9' size-in-bits='64' id='461a2d29'/>
    <function-decl name='pred_client_receive_state' mangled-name='pred_client_receive_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_receive_state'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='461a2d29'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_receive_report' mangled-name='pred_client_receive_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_receive_report'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='0e191ba4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_alias' mangled-name='pred_client_alias' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_alias'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_count_traffic' mangled-name='pred_client_count_traffic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_count_traffic'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='cda28775'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='query.c' language='LANG_C11'>
    <enum-decl name='pred_update_kind' id='1cac8614'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_UPDATE_UNPREDICTED' value='0'/>
      <enumerator name='PRED_UPDATE_SUPPRESSED' value='1'/>
      <enumerator name='PRED_UPDATE_MISPREDICTED' value='2'/>
    </enum-decl>
    <class-decl name='pred_clock' size-in-bits='512' is-struct='yes' visibility='default' id='3a809b07'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='player' type-id='d08e2149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='input_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='state_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='judged_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='speed' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='predicted_at' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='interpolated_at' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_stats' size-in-bits='4608' is-struct='yes' visibility='default' id='e9fed71e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='over_cap' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='predicted_entities' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='degraded' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='round_trip_s' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='lead_ticks' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='early_ticks' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='room_speed' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='input_delay_ticks' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='interpolation_delay_s' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='error_last_m' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='error_sum_m' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='error_max_m' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='ticks' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='filled_ticks' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='jumps' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='late_inputs' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='corrections' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='mispredictions' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='suppressed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='rebases' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='snaps' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='causes' type-id='b316cf0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='rerun_ticks' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='rerun_entity_ticks' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='memo_hits' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='frames' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='starved_frames' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='events_dropped' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='effects_dropped' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='rerun_last_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='rerun_slowest_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2880'>
        <var-decl name='traffic' type-id='120a138d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4032'>
        <var-decl name='marks_dropped' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4096'>
        <var-decl name='link_limit_kbps' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4160'>
        <var-decl name='states_lost' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='room_stalled_s' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4288'>
        <var-decl name='sightings' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4352'>
        <var-decl name='sightings_far_off' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='drawn_error_max_m' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4480'>
        <var-decl name='slid_max_m' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4544'>
        <var-decl name='jumped_max_m' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_clock' type-id='3a809b07' id='8bda78d2'/>
    <typedef-decl name='pred_stats' type-id='e9fed71e' id='429f56df'/>
    <typedef-decl name='pred_update_kind' type-id='1cac8614' id='e7af4fd0'/>
    <pointer-type-def type-id='8bda78d2' size-in-bits='64' id='b46e1daf'/>
    <pointer-type-def type-id='429f56df' size-in-bits='64' id='bde59c44'/>
    <function-decl name='pred_client_error' mangled-name='pred_client_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_error'>
      <parameter type-id='efa2e71b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_client_clock' mangled-name='pred_client_clock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_clock'>
      <parameter type-id='efa2e71b'/>
      <parameter type-id='b46e1daf'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_player' mangled-name='pred_client_player' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_player'>
      <parameter type-id='efa2e71b'/>
      <return type-id='d08e2149'/>
    </function-decl>
    <function-decl name='pred_client_stats' mangled-name='pred_client_stats' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_stats'>
      <parameter type-id='efa2e71b'/>
      <parameter type-id='bde59c44'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_drawn' mangled-name='pred_client_drawn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_drawn'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_drawn_rows' mangled-name='pred_client_drawn_rows' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_drawn_rows'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='31e9c54a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='pred_client_received' mangled-name='pred_client_received' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_received'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pred_client_simulated' mangled-name='pred_client_simulated' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_simulated'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pred_client_recorded' mangled-name='pred_client_recorded' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_recorded'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='7a1fc349'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pred_client_controlled' mangled-name='pred_client_controlled' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_controlled'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='31e9c54a'/>
      <parameter type-id='8f92235e'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='pred_client_is_predicted' mangled-name='pred_client_is_predicted' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_is_predicted'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pred_client_update_kind' mangled-name='pred_client_update_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_update_kind'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='e7af4fd0'/>
    </function-decl>
    <function-decl name='pred_client_pointer' mangled-name='pred_client_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_pointer'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='session.c' language='LANG_C11'>
    <function-decl name='pred_client_join' mangled-name='pred_client_join' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_join'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='c1ced99e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_leave' mangled-name='pred_client_leave' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_leave'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='6c56c4c0'/>
      <parameter type-id='80f4b756'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_set_round_trip' mangled-name='pred_client_set_round_trip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_set_round_trip'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='9da381c4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='settings.c' language='LANG_C11'>
    <pointer-type-def type-id='8d1d2812' size-in-bits='64' id='2aa7e5f3'/>
    <function-decl name='pred_client_config_init' mangled-name='pred_client_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_config_init'>
      <parameter type-id='2aa7e5f3'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='d94633cc'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='steps.c' language='LANG_C11'>
    <function-decl name='pred_client_step' mangled-name='pred_client_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_step'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='a6c45d85'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tuning.c' language='LANG_C11'>
    <qualified-type-def type-id='bf53fce5' const='yes' id='7299bf75'/>
    <pointer-type-def type-id='7299bf75' size-in-bits='64' id='c708428d'/>
    <function-decl name='pred_client_tune' mangled-name='pred_client_tune' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_tune'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='c708428d'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_set_pointer' mangled-name='pred_client_set_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_set_pointer'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_set_predicting' mangled-name='pred_client_set_predicting' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_set_predicting'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='c894953d'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_tell_world' mangled-name='pred_client_tell_world' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_tell_world'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='check.c' language='LANG_C11'>
    <class-decl name='pred_check_config' size-in-bits='704' is-struct='yes' visibility='default' id='950ec978'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='players' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='room' type-id='088ae3ac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='second_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='token' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='build' type-id='e1984839' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='play' type-id='942cc3e0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='command' type-id='93e00d2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='save' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='load' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='host_state_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='token_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='play_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='rollback_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_check_finding' size-in-bits='1792' is-struct='yes' visibility='default' id='a3769997'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='fault' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first' type-id='a308508d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='second' type-id='a308508d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='trait' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1632'>
        <var-decl name='field' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='element' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1696'>
        <var-decl name='ticks_checked' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='system' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1760'>
        <var-decl name='effect_type' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_check_config' type-id='950ec978' id='8a25e04b'/>
    <typedef-decl name='pred_check_finding' type-id='a3769997' id='7d580a0a'/>
    <pointer-type-def type-id='63683ec1' size-in-bits='64' id='93e00d2d'/>
    <qualified-type-def type-id='8a25e04b' const='yes' id='d80ea13b'/>
    <pointer-type-def type-id='d80ea13b' size-in-bits='64' id='30078dc3'/>
    <pointer-type-def type-id='8a25e04b' size-in-bits='64' id='331a7eae'/>
    <pointer-type-def type-id='7d580a0a' size-in-bits='64' id='16d4f81f'/>
    <pointer-type-def type-id='68d8637d' size-in-bits='64' id='f54707f6'/>
    <pointer-type-def type-id='193f297d' size-in-bits='64' id='e1984839'/>
    <pointer-type-def type-id='50391f36' size-in-bits='64' id='942cc3e0'/>
    <function-decl name='pred_check_config_init' mangled-name='pred_check_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_check_config_init'>
      <parameter type-id='331a7eae'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='088ae3ac'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_self_check' mangled-name='pred_self_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_self_check'>
      <parameter type-id='30078dc3'/>
      <parameter type-id='16d4f81f'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-type size-in-bits='64' id='63683ec1'>
      <parameter type-id='f54707f6'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='193f297d'>
      <parameter type-id='a02da442'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-type>
    <function-type size-in-bits='64' id='50391f36'>
      <parameter type-id='d08e2149'/>
      <parameter type-id='7a1fc349'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='reader.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='1024' id='e3204322'>
      <subrange length='128' type-id='f0981eec' id='1eb1687a'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2048' id='d1617432'>
      <subrange length='256' type-id='f0981eec' id='36e5b9fa'/>
    </array-type-def>
    <class-decl name='pred_observation' size-in-bits='10432' is-struct='yes' visibility='default' id='f8b757a3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='time_s' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='state_hash' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='name' type-id='e3204322' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='stats' type-id='429f56df' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5952'>
        <var-decl name='event' type-id='6976582c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10176'>
        <var-decl name='state_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10240'>
        <var-decl name='states' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10304'>
        <var-decl name='longest_frame_s' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10368'>
        <var-decl name='longest_silence_s' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_recording' size-in-bits='2432' is-struct='yes' visibility='default' id='cfb5772e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='version' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='game_hash' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entries' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='whole_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='tick_rate_hz' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='cut_short' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='note' type-id='d1617432' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='began_late' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2400'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_observation' type-id='f8b757a3' id='b8118576'/>
    <typedef-decl name='pred_observer' type-id='2b8f9e35' id='cd2c5b5e'/>
    <typedef-decl name='pred_recording' type-id='cfb5772e' id='f03dbd9f'/>
    <qualified-type-def type-id='b8118576' const='yes' id='7b6ec766'/>
    <pointer-type-def type-id='7b6ec766' size-in-bits='64' id='9b63bca4'/>
    <pointer-type-def type-id='f03dbd9f' size-in-bits='64' id='32f92d84'/>
    <pointer-type-def type-id='810348f1' size-in-bits='64' id='2b8f9e35'/>
    <function-decl name='pred_recording_read' mangled-name='pred_recording_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_recording_read'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='32f92d84'/>
      <parameter type-id='cd2c5b5e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-type size-in-bits='64' id='810348f1'>
      <parameter type-id='9b63bca4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='recorder.c' language='LANG_C11'>
    <typedef-decl name='pred_recorder' type-id='2884e645' id='4f9b0a7a'/>
    <typedef-decl name='pred_sink' type-id='1d5fd26c' id='be618dcf'/>
    <pointer-type-def type-id='5444ef02' size-in-bits='64' id='1d5fd26c'/>
    <qualified-type-def type-id='4f9b0a7a' const='yes' id='7da5116a'/>
    <pointer-type-def type-id='7da5116a' size-in-bits='64' id='0ada27c0'/>
    <pointer-type-def type-id='4f9b0a7a' size-in-bits='64' id='06056285'/>
    <pointer-type-def type-id='06056285' size-in-bits='64' id='297a597d'/>
    <class-decl name='pred_client' is-struct='yes' visibility='default' is-declaration-only='yes' id='28bfbd75'/>
    <class-decl name='pred_recorder' is-struct='yes' visibility='default' is-declaration-only='yes' id='2884e645'/>
    <function-decl name='pred_recorder_memory' mangled-name='pred_recorder_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_recorder_memory'>
      <parameter type-id='efa2e71b'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pred_recorder_create' mangled-name='pred_recorder_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_recorder_create'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='be618dcf'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='297a597d'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_recorder_create_flight' mangled-name='pred_recorder_create_flight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_recorder_create_flight'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='297a597d'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_recorder_save' mangled-name='pred_recorder_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_recorder_save'>
      <parameter type-id='06056285'/>
      <parameter type-id='be618dcf'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_recorder_status' mangled-name='pred_recorder_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_recorder_status'>
      <parameter type-id='0ada27c0'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_recorder_destroy' mangled-name='pred_recorder_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_recorder_destroy'>
      <parameter type-id='06056285'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-type size-in-bits='64' id='5444ef02'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='replay.c' language='LANG_C11'>
    <class-decl name='pred_replay_stats' size-in-bits='256' is-struct='yes' visibility='default' id='78d948b8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='cut_short' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ticks' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='differences' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first_difference' type-id='7a1fc349' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_replay' type-id='f436da3c' id='78c76c33'/>
    <typedef-decl name='pred_replay_stats' type-id='78d948b8' id='88aef82f'/>
    <qualified-type-def type-id='78c76c33' const='yes' id='47617f23'/>
    <pointer-type-def type-id='47617f23' size-in-bits='64' id='677afb2b'/>
    <pointer-type-def type-id='78c76c33' size-in-bits='64' id='8ae0325a'/>
    <pointer-type-def type-id='8ae0325a' size-in-bits='64' id='0eef6650'/>
    <pointer-type-def type-id='88aef82f' size-in-bits='64' id='36df44fe'/>
    <class-decl name='pred_client' is-struct='yes' visibility='default' is-declaration-only='yes' id='28bfbd76'/>
    <class-decl name='pred_replay' is-struct='yes' visibility='default' is-declaration-only='yes' id='f436da3c'/>
    <function-decl name='pred_replay_memory' mangled-name='pred_replay_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_replay_memory'>
      <parameter type-id='ad8702b8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pred_replay_create' mangled-name='pred_replay_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_replay_create'>
      <parameter type-id='ad8702b8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='0eef6650'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_replay_destroy' mangled-name='pred_replay_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_replay_destroy'>
      <parameter type-id='8ae0325a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_replay_client' mangled-name='pred_replay_client' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_replay_client'>
      <parameter type-id='8ae0325a'/>
      <return type-id='c69c30a2'/>
    </function-decl>
    <function-decl name='pred_replay_next' mangled-name='pred_replay_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_replay_next'>
      <parameter type-id='8ae0325a'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pred_replay_get_stats' mangled-name='pred_replay_get_stats' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_replay_get_stats'>
      <parameter type-id='677afb2b'/>
      <parameter type-id='36df44fe'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='audience.c' language='LANG_C11'>
    <typedef-decl name='pred_room' type-id='2bf5ced4' id='ed4c62cf'/>
    <pointer-type-def type-id='ed4c62cf' size-in-bits='64' id='a02da442'/>
    <function-decl name='pred_room_shows' mangled-name='pred_room_shows' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_shows'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='d08e2149'/>
      <return type-id='c894953d'/>
    </function-decl>
    <class-decl name='pred_room' is-struct='yes' visibility='default' is-declaration-only='yes' id='2bf5ced4'/>
  </abi-instr>
  <abi-instr address-size='64' path='entities.c' language='LANG_C11'>
    <class-decl name='pred_column' size-in-bits='256' is-struct='yes' visibility='default' id='085ebbe9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='entities' type-id='8d33866f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='trait' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_column' type-id='085ebbe9' id='629a76e6'/>
    <qualified-type-def type-id='ed4c62cf' const='yes' id='bf17903f'/>
    <pointer-type-def type-id='bf17903f' size-in-bits='64' id='e717d10f'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <function-decl name='pred_room_spawn' mangled-name='pred_room_spawn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_spawn'>
      <parameter type-id='a02da442'/>
      <parameter type-id='8d180432'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_despawn' mangled-name='pred_room_despawn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_despawn'>
      <parameter type-id='a02da442'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_set_role' mangled-name='pred_room_set_role' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_set_role'>
      <parameter type-id='a02da442'/>
      <parameter type-id='8d180432'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_set' mangled-name='pred_room_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_set'>
      <parameter type-id='a02da442'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_remove' mangled-name='pred_room_remove' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_remove'>
      <parameter type-id='a02da442'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_mark' mangled-name='pred_room_mark' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_mark'>
      <parameter type-id='a02da442'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f27d1858'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_get' mangled-name='pred_room_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_get'>
      <parameter type-id='a02da442'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pred_room_column' mangled-name='pred_room_column' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_column'>
      <parameter type-id='e717d10f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='629a76e6'/>
    </function-decl>
    <function-decl name='pred_room_roles' mangled-name='pred_room_roles' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_roles'>
      <parameter type-id='e717d10f'/>
      <parameter type-id='90421557'/>
      <return type-id='8d180432'/>
    </function-decl>
    <function-decl name='pred_room_set_pointer' mangled-name='pred_room_set_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_set_pointer'>
      <parameter type-id='a02da442'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_pointer' mangled-name='pred_room_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_pointer'>
      <parameter type-id='a02da442'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='players.c' language='LANG_C11'>
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
    <class-decl name='pred_actions' size-in-bits='320' is-struct='yes' visibility='default' id='f5ce0b86'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='state_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='waited_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='inputs' type-id='900050a6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='commands' type-id='65e76405' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='input_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='command_count' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_input' size-in-bits='192' is-struct='yes' visibility='default' id='b8c87441'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='player' type-id='d08e2149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='delta_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_room_stats' size-in-bits='2816' is-struct='yes' visibility='default' id='6bfa5460'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='players' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='input_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='player_ticks' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='late_inputs' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='commands' type-id='85c64d26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='leaves' type-id='b316cf0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='traffic' type-id='120a138d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='link_limit_kbps' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='limited_players' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_session' size-in-bits='320' is-struct='yes' visibility='default' id='3061b44d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='round_trip_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='level' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='level_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='player' type-id='d08e2149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='duties' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_traffic' size-in-bits='1152' is-struct='yes' visibility='default' id='0a189530'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bytes_sent' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes_received' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='drops' type-id='b316cf0d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='pred_actions' type-id='f5ce0b86' id='05168edf'/>
    <typedef-decl name='pred_input' type-id='b8c87441' id='06fbc518'/>
    <typedef-decl name='pred_room_stats' type-id='6bfa5460' id='fa0af4c3'/>
    <typedef-decl name='pred_session' type-id='3061b44d' id='64c0a530'/>
    <typedef-decl name='pred_traffic' type-id='0a189530' id='120a138d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='1024' id='b316cf0d'>
      <subrange length='16' type-id='f0981eec' id='848d0938'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='256' id='85c64d26'>
      <subrange length='4' type-id='f0981eec' id='16fe7105'/>
    </array-type-def>
    <qualified-type-def type-id='05168edf' const='yes' id='e4a470cf'/>
    <pointer-type-def type-id='e4a470cf' size-in-bits='64' id='d3ddb87f'/>
    <qualified-type-def type-id='06fbc518' const='yes' id='c8c4eca8'/>
    <pointer-type-def type-id='c8c4eca8' size-in-bits='64' id='900050a6'/>
    <qualified-type-def type-id='120a138d' const='yes' id='71af17fd'/>
    <pointer-type-def type-id='71af17fd' size-in-bits='64' id='cda28775'/>
    <pointer-type-def type-id='fa0af4c3' size-in-bits='64' id='79459136'/>
    <pointer-type-def type-id='64c0a530' size-in-bits='64' id='ab722bfd'/>
    <function-decl name='pred_room_join' mangled-name='pred_room_join' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_join'>
      <parameter type-id='a02da442'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='ab722bfd'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_leave' mangled-name='pred_room_leave' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_leave'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='6c56c4c0'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_receive' mangled-name='pred_room_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_receive'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='d3ddb87f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_count_traffic' mangled-name='pred_room_count_traffic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_count_traffic'>
      <parameter type-id='a02da442'/>
      <parameter type-id='cda28775'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_get_stats' mangled-name='pred_room_get_stats' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_get_stats'>
      <parameter type-id='e717d10f'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='79459136'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='replication.c' language='LANG_C11'>
    <class-decl name='pred_late_press' size-in-bits='192' is-struct='yes' visibility='default' id='26bc2437'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ran_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='press' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_mark' size-in-bits='192' is-struct='yes' visibility='default' id='06c25b96'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='trait' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_removal' size-in-bits='128' is-struct='yes' visibility='default' id='f6067dbd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='trait' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_report' size-in-bits='768' is-struct='yes' visibility='default' id='9070405d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='missed_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arrival_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='waited_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='verdicts' type-id='c48e887d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='late_presses' type-id='34daf4ca' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='marks' type-id='2f824555' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='effects' type-id='30bd5cc5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='relays' type-id='900050a6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='verdict_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='late_press_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='mark_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='effect_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='relay_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='early_ticks' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_state' size-in-bits='640' is-struct='yes' visibility='default' id='fbfef374'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='input_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='time_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='waited_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='roles' type-id='8d180432' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='columns' type-id='d0862cf4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='removals' type-id='9b49b4b2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='role_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='column_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='removal_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='omitted' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='part' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='part_count' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_verdict' size-in-bits='192' is-struct='yes' visibility='default' id='389ae6c4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='command' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='type' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='outcome' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reason' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_late_press' type-id='26bc2437' id='d3b65254'/>
    <typedef-decl name='pred_mark' type-id='06c25b96' id='e2f2caad'/>
    <typedef-decl name='pred_removal' type-id='f6067dbd' id='4202083c'/>
    <typedef-decl name='pred_report' type-id='9070405d' id='322f5856'/>
    <typedef-decl name='pred_state' type-id='fbfef374' id='509f6ce9'/>
    <typedef-decl name='pred_verdict' type-id='389ae6c4' id='57e51f75'/>
    <qualified-type-def type-id='629a76e6' const='yes' id='cdde0796'/>
    <pointer-type-def type-id='cdde0796' size-in-bits='64' id='d0862cf4'/>
    <qualified-type-def type-id='d3b65254' const='yes' id='26afde64'/>
    <pointer-type-def type-id='26afde64' size-in-bits='64' id='34daf4ca'/>
    <qualified-type-def type-id='e2f2caad' const='yes' id='37168e5d'/>
    <pointer-type-def type-id='37168e5d' size-in-bits='64' id='2f824555'/>
    <qualified-type-def type-id='4202083c' const='yes' id='9017afec'/>
    <pointer-type-def type-id='9017afec' size-in-bits='64' id='9b49b4b2'/>
    <qualified-type-def type-id='57e51f75' const='yes' id='ebb9d785'/>
    <pointer-type-def type-id='ebb9d785' size-in-bits='64' id='c48e887d'/>
    <pointer-type-def type-id='322f5856' size-in-bits='64' id='70d5a59d'/>
    <pointer-type-def type-id='509f6ce9' size-in-bits='64' id='5e1224c2'/>
    <function-decl name='pred_room_report' mangled-name='pred_room_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_report'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='7a1fc349'/>
      <parameter type-id='70d5a59d'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_state' mangled-name='pred_room_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_state'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='5e1224c2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='room.c' language='LANG_C11'>
    <class-decl name='pred_allocator' size-in-bits='192' is-struct='yes' visibility='default' id='6a523afc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='allocate' type-id='ee703720' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='release' type-id='242fa527' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_room_config' size-in-bits='1536' is-struct='yes' visibility='default' id='71d095d3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='start_tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='game' type-id='d94633cc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='level' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='allocator' type-id='79c45849' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='hooks' type-id='b417cc34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='link' type-id='1f485760' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='level_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1120'>
        <var-decl name='max_players' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='send_rate_hz' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1184'>
        <var-decl name='max_ticks_per_update' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='max_notices' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1248'>
        <var-decl name='max_early_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='max_rewind_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1312'>
        <var-decl name='max_interpolation_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='secret' type-id='c1c22e6c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='sight_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_room_hooks' size-in-bits='192' is-struct='yes' visibility='default' id='9520010f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='join' type-id='b6784479' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='leave' type-id='528219de' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='relevant' type-id='8f58268d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_room_link' size-in-bits='320' is-struct='yes' visibility='default' id='a9d014a5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='receive' type-id='95a28dd8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='send' type-id='705eb58f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='left' type-id='10dbc0d3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_allocator' type-id='6a523afc' id='79c45849'/>
    <typedef-decl name='pred_room_config' type-id='71d095d3' id='d7d9215e'/>
    <typedef-decl name='pred_room_hooks' type-id='9520010f' id='b417cc34'/>
    <typedef-decl name='pred_room_link' type-id='a9d014a5' id='1f485760'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='128' id='c1c22e6c'>
      <subrange length='2' type-id='f0981eec' id='52efc4ef'/>
    </array-type-def>
    <pointer-type-def type-id='e1aa78c1' size-in-bits='64' id='8f58268d'/>
    <pointer-type-def type-id='7b30379d' size-in-bits='64' id='b6784479'/>
    <qualified-type-def type-id='d7d9215e' const='yes' id='6961890e'/>
    <pointer-type-def type-id='6961890e' size-in-bits='64' id='088ae3ac'/>
    <pointer-type-def type-id='a02da442' size-in-bits='64' id='8fd9cfb8'/>
    <pointer-type-def type-id='d7d9215e' size-in-bits='64' id='76ec6553'/>
    <pointer-type-def type-id='0cfc0d6b' size-in-bits='64' id='705eb58f'/>
    <pointer-type-def type-id='0c66840e' size-in-bits='64' id='95a28dd8'/>
    <pointer-type-def type-id='66ca6c24' size-in-bits='64' id='528219de'/>
    <pointer-type-def type-id='5aa7fe77' size-in-bits='64' id='10dbc0d3'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='1a81754d' size-in-bits='64' id='242fa527'/>
    <pointer-type-def type-id='f588b6ce' size-in-bits='64' id='ee703720'/>
    <function-decl name='pred_room_config_init' mangled-name='pred_room_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_config_init'>
      <parameter type-id='76ec6553'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='d94633cc'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_room_memory' mangled-name='pred_room_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_memory'>
      <parameter type-id='088ae3ac'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pred_room_create' mangled-name='pred_room_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_create'>
      <parameter type-id='088ae3ac'/>
      <parameter type-id='8fd9cfb8'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_destroy' mangled-name='pred_room_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_destroy'>
      <parameter type-id='a02da442'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_room_error' mangled-name='pred_room_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_error'>
      <parameter type-id='e717d10f'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_room_advance' mangled-name='pred_room_advance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_advance'>
      <parameter type-id='a02da442'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='90421557'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_step' mangled-name='pred_room_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_step'>
      <parameter type-id='a02da442'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_poll' mangled-name='pred_room_poll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_poll'>
      <parameter type-id='a02da442'/>
      <parameter type-id='9da381c4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_flush' mangled-name='pred_room_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_flush'>
      <parameter type-id='a02da442'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_update' mangled-name='pred_room_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_update'>
      <parameter type-id='a02da442'/>
      <parameter type-id='9da381c4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_state_due' mangled-name='pred_room_state_due' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_state_due'>
      <parameter type-id='e717d10f'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pred_room_tick' mangled-name='pred_room_tick' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_tick'>
      <parameter type-id='e717d10f'/>
      <return type-id='7a1fc349'/>
    </function-decl>
    <function-type size-in-bits='64' id='e1aa78c1'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='7b30379d'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='0cfc0d6b'>
      <parameter type-id='a02da442'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0c66840e'>
      <parameter type-id='a02da442'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='66ca6c24'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='6c56c4c0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5aa7fe77'>
      <parameter type-id='d08e2149'/>
      <parameter type-id='6c56c4c0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1a81754d'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f588b6ce'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='connect.c' language='LANG_C11'>
    <class-decl name='pred_connect_config' size-in-bits='1024' is-struct='yes' visibility='default' id='f299ee36'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='transport' type-id='152a7381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='token' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='token_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='timeout_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='game_version' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='message' type-id='87d13449' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_packet' size-in-bits='256' is-struct='yes' visibility='default' id='e708942f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='waited_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='peer' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_transport' size-in-bits='704' is-struct='yes' visibility='default' id='41ecde58'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='delivery' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_message_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_peers' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='open' type-id='178dd604' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='poll' type-id='f1eb0faf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='receive' type-id='eac28232' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='send' type-id='e2c7c58a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='flush' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='close' type-id='2b2b0cb0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='entropy' type-id='5efbe7a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='delivery_now' type-id='a02d077b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_connect_config' type-id='f299ee36' id='8519d43d'/>
    <typedef-decl name='pred_packet' type-id='e708942f' id='751e0d0c'/>
    <typedef-decl name='pred_transport' type-id='41ecde58' id='152a7381'/>
    <pointer-type-def type-id='a97e5420' size-in-bits='64' id='eac28232'/>
    <pointer-type-def type-id='2fa85918' size-in-bits='64' id='5efbe7a2'/>
    <qualified-type-def type-id='8519d43d' const='yes' id='11e137cd'/>
    <pointer-type-def type-id='11e137cd' size-in-bits='64' id='0c8b00a5'/>
    <pointer-type-def type-id='8519d43d' size-in-bits='64' id='60df47dc'/>
    <pointer-type-def type-id='751e0d0c' size-in-bits='64' id='2c2a7387'/>
    <pointer-type-def type-id='707fdd2f' size-in-bits='64' id='a02d077b'/>
    <pointer-type-def type-id='b2b95170' size-in-bits='64' id='e2c7c58a'/>
    <pointer-type-def type-id='59363a6a' size-in-bits='64' id='178dd604'/>
    <pointer-type-def type-id='9a7aad5d' size-in-bits='64' id='87d13449'/>
    <pointer-type-def type-id='7b5ced03' size-in-bits='64' id='f1eb0faf'/>
    <pointer-type-def type-id='e54274f6' size-in-bits='64' id='2b2b0cb0'/>
    <class-decl name='pred_client' is-struct='yes' visibility='default' is-declaration-only='yes' id='28bfbd77'/>
    <function-decl name='pred_connect_config_init' mangled-name='pred_connect_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_connect_config_init'>
      <parameter type-id='60df47dc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='152a7381'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_client_connect_memory' mangled-name='pred_client_connect_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_connect_memory'>
      <parameter type-id='ad8702b8'/>
      <parameter type-id='0c8b00a5'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pred_client_connect' mangled-name='pred_client_connect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_connect'>
      <parameter type-id='ad8702b8'/>
      <parameter type-id='0c8b00a5'/>
      <parameter type-id='2fe06618'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-type size-in-bits='64' id='a97e5420'>
      <parameter type-id='2c2a7387'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='2fa85918'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='707fdd2f'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='0c1dd934'/>
    </function-type>
    <function-type size-in-bits='64' id='b2b95170'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-type>
    <function-type size-in-bits='64' id='59363a6a'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-type>
    <function-type size-in-bits='64' id='7b5ced03'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='9a7aad5d'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e54274f6'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='requests.c' language='LANG_C11'>
    <class-decl name='pred_client' is-struct='yes' visibility='default' is-declaration-only='yes' id='28bfbd78'/>
    <function-decl name='pred_client_rejoin' mangled-name='pred_client_rejoin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_rejoin'>
      <parameter type-id='c69c30a2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_set_token' mangled-name='pred_client_set_token' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_set_token'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_loaded' mangled-name='pred_client_loaded' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_loaded'>
      <parameter type-id='c69c30a2'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_send_message' mangled-name='pred_client_send_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_send_message'>
      <parameter type-id='c69c30a2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_client_pending_messages' mangled-name='pred_client_pending_messages' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_client_pending_messages'>
      <parameter type-id='efa2e71b'/>
      <return type-id='8f92235e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='gate.c' language='LANG_C11'>
    <class-decl name='pred_gate_config' size-in-bits='576' is-struct='yes' visibility='default' id='c9b432f3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='transport_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='transports' type-id='7fa141c1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='admit' type-id='ff8151b7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='allocator' type-id='79c45849' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='max_players' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='queue_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='join_timeout_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_gate' type-id='583e6fb4' id='1cbe5f93'/>
    <typedef-decl name='pred_gate_config' type-id='c9b432f3' id='6aaf3622'/>
    <typedef-decl name='pred_ticket' type-id='9c313c2d' id='3461e590'/>
    <qualified-type-def type-id='6aaf3622' const='yes' id='cf4fcb92'/>
    <pointer-type-def type-id='cf4fcb92' size-in-bits='64' id='129db2a8'/>
    <qualified-type-def type-id='152a7381' const='yes' id='22b613f1'/>
    <pointer-type-def type-id='22b613f1' size-in-bits='64' id='7fa141c1'/>
    <pointer-type-def type-id='1cbe5f93' size-in-bits='64' id='ca5d0572'/>
    <pointer-type-def type-id='ca5d0572' size-in-bits='64' id='e86f6988'/>
    <pointer-type-def type-id='6aaf3622' size-in-bits='64' id='6c1ad1c3'/>
    <pointer-type-def type-id='4512133b' size-in-bits='64' id='ff8151b7'/>
    <function-decl name='pred_gate_config_init' mangled-name='pred_gate_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_gate_config_init'>
      <parameter type-id='6c1ad1c3'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_gate_create' mangled-name='pred_gate_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_gate_create'>
      <parameter type-id='129db2a8'/>
      <parameter type-id='e86f6988'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_gate_destroy' mangled-name='pred_gate_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_gate_destroy'>
      <parameter type-id='ca5d0572'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_gate_poll' mangled-name='pred_gate_poll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_gate_poll'>
      <parameter type-id='ca5d0572'/>
      <parameter type-id='9da381c4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_gate_flush' mangled-name='pred_gate_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_gate_flush'>
      <parameter type-id='ca5d0572'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_gate_update' mangled-name='pred_gate_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_gate_update'>
      <parameter type-id='ca5d0572'/>
      <parameter type-id='9da381c4'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <class-decl name='pred_gate' is-struct='yes' visibility='default' is-declaration-only='yes' id='583e6fb4'/>
    <function-type size-in-bits='64' id='4512133b'>
      <parameter type-id='ca5d0572'/>
      <parameter type-id='3461e590'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='listen.c' language='LANG_C11'>
    <enum-decl name='pred_player_presence' id='121b05bb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_PLAYER_LOADED' value='0'/>
      <enumerator name='PRED_PLAYER_AWAY' value='1'/>
    </enum-decl>
    <class-decl name='pred_listen_config' size-in-bits='1216' is-struct='yes' visibility='default' id='bd100d7b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='state_budget_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='transport' type-id='152a7381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='timeout_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='join_timeout_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='weight' type-id='fcf3ea65' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='gate' type-id='ca5d0572' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='game_version' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='message' type-id='7c9399ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='presence' type-id='8c24bc25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='hold_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_listen_config' type-id='bd100d7b' id='a055743e'/>
    <typedef-decl name='pred_player_presence' type-id='121b05bb' id='e626cdd7'/>
    <qualified-type-def type-id='a055743e' const='yes' id='cbfabd4e'/>
    <pointer-type-def type-id='cbfabd4e' size-in-bits='64' id='7fb8246c'/>
    <pointer-type-def type-id='19f17fa9' size-in-bits='64' id='fcf3ea65'/>
    <pointer-type-def type-id='a055743e' size-in-bits='64' id='968564db'/>
    <pointer-type-def type-id='ecff0781' size-in-bits='64' id='8c24bc25'/>
    <pointer-type-def type-id='d49c2053' size-in-bits='64' id='7c9399ef'/>
    <class-decl name='pred_room' is-struct='yes' visibility='default' is-declaration-only='yes' id='2bf5ced5'/>
    <function-decl name='pred_listen_config_init' mangled-name='pred_listen_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_listen_config_init'>
      <parameter type-id='968564db'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='152a7381'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_room_listen_memory' mangled-name='pred_room_listen_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_listen_memory'>
      <parameter type-id='088ae3ac'/>
      <parameter type-id='7fb8246c'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pred_room_listen' mangled-name='pred_room_listen' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_listen'>
      <parameter type-id='088ae3ac'/>
      <parameter type-id='7fb8246c'/>
      <parameter type-id='8fd9cfb8'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-type size-in-bits='64' id='19f17fa9'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a6c45d85'/>
    </function-type>
    <function-type size-in-bits='64' id='ecff0781'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='e626cdd7'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d49c2053'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='messages.c' language='LANG_C11'>
    <class-decl name='pred_room' is-struct='yes' visibility='default' is-declaration-only='yes' id='2bf5ced6'/>
    <function-decl name='pred_room_send_message' mangled-name='pred_room_send_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_send_message'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_pending_messages' mangled-name='pred_room_pending_messages' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_pending_messages'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <return type-id='8f92235e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='seating.c' language='LANG_C11'>
    <class-decl name='pred_room' is-struct='yes' visibility='default' is-declaration-only='yes' id='2bf5ced7'/>
    <function-decl name='pred_gate_refuse' mangled-name='pred_gate_refuse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_gate_refuse'>
      <parameter type-id='ca5d0572'/>
      <parameter type-id='3461e590'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_admit' mangled-name='pred_room_admit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_admit'>
      <parameter type-id='a02da442'/>
      <parameter type-id='3461e590'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_reseat' mangled-name='pred_room_reseat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_reseat'>
      <parameter type-id='a02da442'/>
      <parameter type-id='3461e590'/>
      <parameter type-id='d08e2149'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_move' mangled-name='pred_room_move' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_move'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='a02da442'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_room_kick' mangled-name='pred_room_kick' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_room_kick'>
      <parameter type-id='a02da442'/>
      <parameter type-id='d08e2149'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='edits.c' language='LANG_C11'>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <class-decl name='pred_command' size-in-bits='576' is-struct='yes' visibility='default' id='ebbf5190'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seen' type-id='d6728940' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='payload' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='id' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='type' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='player' type-id='d08e2149' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_moment' size-in-bits='256' is-struct='yes' visibility='default' id='ea62d143'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='from' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='to' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='fraction' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='lead' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='relayed' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='ahead' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_role' size-in-bits='128' is-struct='yes' visibility='default' id='33ed8ca7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='owner' type-id='d08e2149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_command' type-id='ebbf5190' id='68d8637d'/>
    <typedef-decl name='pred_entity' type-id='9c313c2d' id='4ba4e92f'/>
    <typedef-decl name='pred_moment' type-id='ea62d143' id='d6728940'/>
    <typedef-decl name='pred_player' type-id='8f92235e' id='d08e2149'/>
    <typedef-decl name='pred_role' type-id='33ed8ca7' id='e55311fc'/>
    <typedef-decl name='pred_step' type-id='b6adbce1' id='c079c986'/>
    <qualified-type-def type-id='68d8637d' const='yes' id='25b6e32d'/>
    <pointer-type-def type-id='25b6e32d' size-in-bits='64' id='65e76405'/>
    <qualified-type-def type-id='e55311fc' const='yes' id='b71fd26c'/>
    <pointer-type-def type-id='b71fd26c' size-in-bits='64' id='8d180432'/>
    <pointer-type-def type-id='4ba4e92f' size-in-bits='64' id='31e9c54a'/>
    <pointer-type-def type-id='c079c986' size-in-bits='64' id='eba40c29'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='pred_spawn_id' mangled-name='pred_spawn_id' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_spawn_id'>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='7a1fc349'/>
      <parameter type-id='8f92235e'/>
      <return type-id='4ba4e92f'/>
    </function-decl>
    <function-decl name='pred_step_spawn' mangled-name='pred_step_spawn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_spawn'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='65e76405'/>
      <parameter type-id='31e9c54a'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_despawn' mangled-name='pred_step_despawn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_despawn'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_set_role' mangled-name='pred_step_set_role' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_set_role'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='8d180432'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_add' mangled-name='pred_step_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_add'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_remove' mangled-name='pred_step_remove' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_remove'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <class-decl name='pred_step' is-struct='yes' visibility='default' is-declaration-only='yes' id='b6adbce1'/>
  </abi-instr>
  <abi-instr address-size='64' path='field.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='352' id='36cef6bd'>
      <subrange length='44' type-id='f0981eec' id='cf8ba455'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='256' id='ea094c0e'>
      <subrange length='4' type-id='f0981eec' id='16fe7105'/>
    </array-type-def>
    <class-decl name='pred_value' size-in-bits='704' is-struct='yes' visibility='default' id='b38327e0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='numbers' type-id='ea094c0e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='exact' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='type' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='words' type-id='36cef6bd' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_value' type-id='b38327e0' id='a308508d'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a308508d' const='yes' id='55d65e7d'/>
    <pointer-type-def type-id='55d65e7d' size-in-bits='64' id='777682f5'/>
    <function-decl name='pred_value_text' mangled-name='pred_value_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_value_text'>
      <parameter type-id='777682f5'/>
      <parameter type-id='26a90f95'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='schema.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2016' id='116ad34e'>
      <subrange length='252' type-id='f0981eec' id='36eeb456'/>
    </array-type-def>
    <type-decl name='int' size-in-bits='32' id='95e97e5f'/>
    <class-decl name='pred_command_type' size-in-bits='320' is-struct='yes' visibility='default' id='a433f035'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='layout' type-id='2622511a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='burst' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rate_hz' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='late_limit_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_error' size-in-bits='2048' is-struct='yes' visibility='default' id='42fc1a8b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='result' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='message' type-id='116ad34e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_field' size-in-bits='512' is-struct='yes' visibility='default' id='a47b209d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tolerance' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='precision' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='min' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='max' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='scale' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='stored' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='class_' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_game' size-in-bits='1088' is-struct='yes' visibility='default' id='3c769c31'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='abi' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='traits' type-id='027d994e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='command_types' type-id='e3d0b9c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='systems' type-id='66c98035' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='move' type-id='5b3acf01' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='rest_input' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='validate_input' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='input' type-id='2622511a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='tick_rate_hz' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='trait_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='command_type_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='system_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='max_entities' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='commands_per_tick' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='repeat_input_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='late_limit_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='reach_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='units_per_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='turn_axis' type-id='c01a25c7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_layout' size-in-bits='192' is-struct='yes' visibility='default' id='593d23c9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fields' type-id='9b191a96' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='field_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_system' size-in-bits='192' is-struct='yes' visibility='default' id='0f8612ea'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='run' type-id='992148fe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_trait' size-in-bits='320' is-struct='yes' visibility='default' id='2f94a1f1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='layout' type-id='2622511a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='capacity' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='beside' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_vec3' size-in-bits='96' is-struct='yes' visibility='default' id='414ed25c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='z' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5f' id='33f57a65'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='pred_command_type' type-id='a433f035' id='971f38f6'/>
    <typedef-decl name='pred_error' type-id='42fc1a8b' id='0d9b4b22'/>
    <typedef-decl name='pred_field' type-id='a47b209d' id='9563ad08'/>
    <typedef-decl name='pred_game' type-id='3c769c31' id='30d5d85e'/>
    <typedef-decl name='pred_layout' type-id='593d23c9' id='2622511a'/>
    <typedef-decl name='pred_move' type-id='e7f6da6a' id='5b3acf01'/>
    <typedef-decl name='pred_system' type-id='0f8612ea' id='4a73a1ed'/>
    <typedef-decl name='pred_trait' type-id='2f94a1f1' id='71d7a240'/>
    <typedef-decl name='pred_vec3' type-id='414ed25c' id='c01a25c7'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <qualified-type-def type-id='971f38f6' const='yes' id='28288986'/>
    <pointer-type-def type-id='28288986' size-in-bits='64' id='e3d0b9c4'/>
    <qualified-type-def type-id='9563ad08' const='yes' id='d4aaf0f8'/>
    <pointer-type-def type-id='d4aaf0f8' size-in-bits='64' id='9b191a96'/>
    <qualified-type-def type-id='30d5d85e' const='yes' id='ff938cae'/>
    <pointer-type-def type-id='ff938cae' size-in-bits='64' id='d94633cc'/>
    <qualified-type-def type-id='4a73a1ed' const='yes' id='db5ab43d'/>
    <pointer-type-def type-id='db5ab43d' size-in-bits='64' id='66c98035'/>
    <qualified-type-def type-id='71d7a240' const='yes' id='704c8a10'/>
    <pointer-type-def type-id='704c8a10' size-in-bits='64' id='027d994e'/>
    <pointer-type-def type-id='0d9b4b22' size-in-bits='64' id='05d2b4cb'/>
    <pointer-type-def type-id='30d5d85e' size-in-bits='64' id='41280a69'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='6716ed94' size-in-bits='64' id='992148fe'/>
    <pointer-type-def type-id='45c4f2d8' size-in-bits='64' id='e7f6da6a'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <class-decl name='pred_step' is-struct='yes' visibility='default' is-declaration-only='yes' id='b6adbce2'/>
    <function-decl name='pred_game_init_for' mangled-name='pred_game_init_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_game_init_for'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='41280a69'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_game_init' mangled-name='pred_game_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_game_init'>
      <parameter type-id='41280a69'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_game_check' mangled-name='pred_game_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_game_check'>
      <parameter type-id='d94633cc'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-type size-in-bits='64' id='6716ed94'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='step.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <enum-decl name='pred_mark_kind' id='d6469a54'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_MARK_GRANT' value='0'/>
      <enumerator name='PRED_MARK_SHOVE' value='1'/>
      <enumerator name='PRED_MARK_TELEPORT' value='2'/>
      <enumerator name='PRED_MARK_REPLACED' value='3'/>
    </enum-decl>
    <class-decl name='pred_cursor' size-in-bits='256' is-struct='yes' visibility='default' id='85853301'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stepped' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='next' type-id='337c1cdd' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_effect' size-in-bits='384' is-struct='yes' visibility='default' id='83121ee6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tick' type-id='7a1fc349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='key' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='command' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='value' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='position' type-id='c01a25c7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_memo' size-in-bits='448' is-struct='yes' visibility='default' id='bf9c30cd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='entity' type-id='4ba4e92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='compute' type-id='e7f6da6a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='arguments' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='result' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='arguments_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='result_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='reach_m' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_rows' size-in-bits='192' is-struct='yes' visibility='default' id='220946ce'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='entities' type-id='8d33866f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pred_cursor' type-id='85853301' id='a35606e6'/>
    <typedef-decl name='pred_effect' type-id='83121ee6' id='03d16b3d'/>
    <typedef-decl name='pred_mark_kind' type-id='d6469a54' id='f27d1858'/>
    <typedef-decl name='pred_memo' type-id='bf9c30cd' id='91269dae'/>
    <typedef-decl name='pred_rows' type-id='220946ce' id='d35fc199'/>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='64' id='337c1cdd'>
      <subrange length='2' type-id='f0981eec' id='52efc4ef'/>
    </array-type-def>
    <qualified-type-def type-id='03d16b3d' const='yes' id='20577f6d'/>
    <pointer-type-def type-id='20577f6d' size-in-bits='64' id='30bd5cc5'/>
    <qualified-type-def type-id='4ba4e92f' const='yes' id='148be11f'/>
    <pointer-type-def type-id='148be11f' size-in-bits='64' id='8d33866f'/>
    <qualified-type-def type-id='91269dae' const='yes' id='e775187e'/>
    <pointer-type-def type-id='e775187e' size-in-bits='64' id='b1554c3c'/>
    <qualified-type-def type-id='c079c986' const='yes' id='5234fab6'/>
    <pointer-type-def type-id='5234fab6' size-in-bits='64' id='05668394'/>
    <pointer-type-def type-id='a35606e6' size-in-bits='64' id='e0e9ccf9'/>
    <function-decl name='pred_step_tick' mangled-name='pred_step_tick' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_tick'>
      <parameter type-id='05668394'/>
      <return type-id='7a1fc349'/>
    </function-decl>
    <function-decl name='pred_step_delta' mangled-name='pred_step_delta' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_delta'>
      <parameter type-id='05668394'/>
      <return type-id='a6c45d85'/>
    </function-decl>
    <function-decl name='pred_step_is_rerun' mangled-name='pred_step_is_rerun' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_is_rerun'>
      <parameter type-id='05668394'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pred_step_rows' mangled-name='pred_step_rows' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_rows'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='8f92235e'/>
      <return type-id='d35fc199'/>
    </function-decl>
    <function-decl name='pred_step_write' mangled-name='pred_step_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_write'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pred_step_read' mangled-name='pred_step_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_read'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pred_step_next' mangled-name='pred_step_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_next'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='e0e9ccf9'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pred_step_input' mangled-name='pred_step_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_input'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pred_step_role' mangled-name='pred_step_role' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_role'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <return type-id='e55311fc'/>
    </function-decl>
    <function-decl name='pred_step_command' mangled-name='pred_step_command' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_command'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='65e76405'/>
      <return type-id='65e76405'/>
    </function-decl>
    <function-decl name='pred_step_refuse' mangled-name='pred_step_refuse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_refuse'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='65e76405'/>
      <parameter type-id='8f92235e'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_mark' mangled-name='pred_step_mark' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_mark'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f27d1858'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_emit' mangled-name='pred_step_emit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_emit'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='30bd5cc5'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_random' mangled-name='pred_step_random' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_random'>
      <parameter type-id='05668394'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='pred_step_rewind' mangled-name='pred_step_rewind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_rewind'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='65e76405'/>
      <parameter type-id='4ba4e92f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_step_memo' mangled-name='pred_step_memo' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_step_memo'>
      <parameter type-id='eba40c29'/>
      <parameter type-id='b1554c3c'/>
      <return type-id='5f2984cd'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
