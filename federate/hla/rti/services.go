package rti

import (
	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A service carries out a call for a session or a joined federate. Its result may be nil.
type service[Caller any] func(caller Caller, request []byte) (proto.Message, error)

type message[M any] interface {
	*M
	proto.Message
}

// query makes a service of a function with a typed request and a result.
func query[Caller, M any, P message[M]](do func(Caller, P) (proto.Message, error)) service[Caller] {
	return func(caller Caller, body []byte) (proto.Message, error) {
		request := P(new(M))
		if err := proto.Unmarshal(body, request); err != nil {
			return nil, err
		}
		return do(caller, request)
	}
}

// act makes a service of a function with a typed request and no result.
func act[Caller, M any, P message[M]](do func(Caller, P) error) service[Caller] {
	return query(func(caller Caller, request P) (proto.Message, error) { return nil, do(caller, request) })
}

func (l *link) dispatch(call wire.Call, body []byte) (proto.Message, error) {
	if !l.connected && call > wire.Call_Disconnect {
		return nil, refuse("NotConnected", "connect first")
	}
	if do := memberServices[call]; do != nil {
		if l.member == nil {
			return nil, refuse("FederateNotExecutionMember", "join a federation first")
		}
		if err := l.member.federation.busy(); err != nil && !servedWhileBusy(call) {
			return nil, err
		}
		return do(l.member, body)
	}
	if do := sessionServices[call]; do != nil {
		return do(l, body)
	}
	return nil, refuse("RTIinternalError", "Opfor's RTI does not offer the service %v", call)
}

// servedWhileBusy reports whether a call is allowed during a save or a restore.
func servedWhileBusy(call wire.Call) bool {
	return call == wire.Call_ResignFederationExecution ||
		call >= wire.Call_FederateSaveBegun && call <= wire.Call_QueryFederationRestoreStatus && call != wire.Call_RequestFederationRestore ||
		call >= wire.Call_GetFederateHandle && call != wire.Call_SetRangeBounds
}

var (
	connect = query(func(l *link, r *wire.Connection) (proto.Message, error) { return l.connect(r.Credentials) })
	create  = act(func(l *link, r *wire.Creation) error { return l.create(r.Federation, r.Time, r.Modules.GetModules()) })
	join    = query((*link).join)

	createFromOne = act(func(l *link, r *wire.CreationFromOne) error {
		return l.create(r.Federation, r.Time, []*wire.Module{r.Module})
	})
	createWithMIM = act(func(l *link, r *wire.CreationWithMIM) error {
		return l.create(r.Federation, r.Time, append(r.Modules.GetModules(), r.Mim))
	})
	joinNameless = query(func(l *link, r *wire.NamelessJoining) (proto.Message, error) {
		return l.join(&wire.Joining{Type: r.Type, Federation: r.Federation, Modules: r.Modules})
	})
)

// sessionServices are those that a client can call without having joined.
var sessionServices = map[wire.Call]service[*link]{
	wire.Call_Connect:                                connect,
	wire.Call_ConnectWithConfiguration:               connect,
	wire.Call_ConnectWithConfigurationAndCredentials: connect,
	wire.Call_ConnectWithCredentials: query(func(l *link, r *wire.Login) (proto.Message, error) {
		return l.connect(r.Credentials)
	}),
	wire.Call_Disconnect: act((*link).disconnect),

	wire.Call_CreateFederationExecution:                   createFromOne,
	wire.Call_CreateFederationExecutionWithTime:           createFromOne,
	wire.Call_CreateFederationExecutionWithModules:        create,
	wire.Call_CreateFederationExecutionWithModulesAndTime: create,
	wire.Call_CreateFederationExecutionWithMIM:            createWithMIM,
	wire.Call_CreateFederationExecutionWithMIMAndTime:     createWithMIM,
	wire.Call_DestroyFederationExecution:                  act((*link).destroy),
	wire.Call_ListFederationExecutions:                    act((*link).listFederations),
	wire.Call_ListFederationExecutionMembers:              act((*link).listFederates),
	wire.Call_JoinFederationExecution:                     joinNameless,
	wire.Call_JoinFederationExecutionWithModules:          joinNameless,
	wire.Call_JoinFederationExecutionWithName:             join,
	wire.Call_JoinFederationExecutionWithNameAndModules:   join,
}

// memberServices are those of a joined federate.
var memberServices = map[wire.Call]service[*federate]{
	wire.Call_ResignFederationExecution:                     act((*federate).resign),
	wire.Call_RegisterFederationSynchronizationPoint:        act((*federate).registerSyncPoint),
	wire.Call_RegisterFederationSynchronizationPointWithSet: act((*federate).registerSyncPoint),
	wire.Call_SynchronizationPointAchieved:                  act((*federate).achieveSyncPoint),
	wire.Call_RequestFederationSave:                         act((*federate).requestSave),
	wire.Call_RequestFederationSaveWithTime:                 act((*federate).requestSave),
	wire.Call_FederateSaveBegun:                             act((*federate).beginSave),
	wire.Call_FederateSaveComplete:                          act((*federate).completeSave),
	wire.Call_FederateSaveNotComplete:                       act((*federate).failSave),
	wire.Call_AbortFederationSave:                           act((*federate).abortSave),
	wire.Call_QueryFederationSaveStatus:                     act((*federate).querySave),
	wire.Call_RequestFederationRestore:                      act((*federate).requestRestore),
	wire.Call_FederateRestoreComplete:                       act((*federate).completeRestore),
	wire.Call_FederateRestoreNotComplete:                    act((*federate).failRestore),
	wire.Call_AbortFederationRestore:                        act((*federate).abortRestore),
	wire.Call_QueryFederationRestoreStatus:                  act((*federate).queryRestore),

	wire.Call_PublishObjectClassAttributes:                        act((*federate).publish),
	wire.Call_UnpublishObjectClass:                                act((*federate).unpublish),
	wire.Call_UnpublishObjectClassAttributes:                      act((*federate).unpublish),
	wire.Call_PublishInteractionClass:                             act((*federate).publishInteraction),
	wire.Call_UnpublishInteractionClass:                           act((*federate).unpublishInteraction),
	wire.Call_PublishObjectClassDirectedInteractions:              act((*federate).publishDirected),
	wire.Call_UnpublishObjectClassDirectedInteractions:            act((*federate).unpublishDirected),
	wire.Call_UnpublishObjectClassDirectedInteractionsWithSet:     act((*federate).unpublishDirected),
	wire.Call_SubscribeObjectClassAttributes:                      act((*federate).subscribe),
	wire.Call_SubscribeObjectClassAttributesPassively:             act((*federate).subscribe),
	wire.Call_UnsubscribeObjectClass:                              act((*federate).unsubscribe),
	wire.Call_UnsubscribeObjectClassAttributes:                    act((*federate).unsubscribe),
	wire.Call_SubscribeInteractionClass:                           act((*federate).subscribeInteraction),
	wire.Call_SubscribeInteractionClassPassively:                  act((*federate).subscribeInteraction),
	wire.Call_UnsubscribeInteractionClass:                         act((*federate).unsubscribeInteraction),
	wire.Call_SubscribeObjectClassDirectedInteractions:            subscribeDirected(false),
	wire.Call_SubscribeObjectClassDirectedInteractionsUniversally: subscribeDirected(true),
	wire.Call_UnsubscribeObjectClassDirectedInteractions:          act((*federate).unsubscribeDirected),
	wire.Call_UnsubscribeObjectClassDirectedInteractionsWithSet:   act((*federate).unsubscribeDirected),

	wire.Call_ReserveObjectInstanceName:                  act((*federate).reserveName),
	wire.Call_ReleaseObjectInstanceName:                  act((*federate).releaseName),
	wire.Call_ReserveMultipleObjectInstanceNames:         act((*federate).reserveNames),
	wire.Call_ReleaseMultipleObjectInstanceNames:         act((*federate).releaseNames),
	wire.Call_RegisterObjectInstance:                     query((*federate).register),
	wire.Call_RegisterObjectInstanceWithName:             query((*federate).register),
	wire.Call_UpdateAttributeValues:                      post(&wire.Sending, (*federate).update),
	wire.Call_UpdateAttributeValuesWithTime:              post(&wire.Sending, (*federate).update),
	wire.Call_SendInteraction:                            post(&wire.Sending, (*federate).interact),
	wire.Call_SendInteractionWithTime:                    post(&wire.Sending, (*federate).interact),
	wire.Call_SendDirectedInteraction:                    post(&wire.SendingDirected, (*federate).direct),
	wire.Call_SendDirectedInteractionWithTime:            post(&wire.SendingDirected, (*federate).direct),
	wire.Call_DeleteObjectInstance:                       post(&wire.Deleting, (*federate).delete),
	wire.Call_DeleteObjectInstanceWithTime:               post(&wire.Deleting, (*federate).delete),
	wire.Call_LocalDeleteObjectInstance:                  act((*federate).forget),
	wire.Call_RequestInstanceAttributeValueUpdate:        act((*federate).requestValues),
	wire.Call_RequestClassAttributeValueUpdate:           act((*federate).requestClassValues),
	wire.Call_RequestAttributeTransportationTypeChange:   act((*federate).setObjectTransport),
	wire.Call_ChangeDefaultAttributeTransportationType:   act((*federate).setClassTransport),
	wire.Call_QueryAttributeTransportationType:           act((*federate).queryObjectTransport),
	wire.Call_RequestInteractionTransportationTypeChange: act((*federate).setInteractionTransport),
	wire.Call_QueryInteractionTransportationType:         act((*federate).queryInteractionTransport),

	wire.Call_UnconditionalAttributeOwnershipDivestiture:    asOwner((*deal).divest),
	wire.Call_NegotiatedAttributeOwnershipDivestiture:       asOwner((*deal).offer),
	wire.Call_ConfirmDivestiture:                            asOwner((*deal).confirm),
	wire.Call_AttributeOwnershipReleaseDenied:               asOwner((*deal).deny),
	wire.Call_CancelNegotiatedAttributeOwnershipDivestiture: asOwner((*deal).cancelOffer),
	wire.Call_AttributeOwnershipDivestitureIfWanted:         query((*federate).divestIfWanted),
	wire.Call_AttributeOwnershipAcquisition:                 acquire(false),
	wire.Call_AttributeOwnershipAcquisitionIfAvailable:      acquire(true),
	wire.Call_CancelAttributeOwnershipAcquisition:           act((*federate).cancelAcquisition),
	wire.Call_QueryAttributeOwnership:                       act((*federate).queryOwnership),
	wire.Call_IsAttributeOwnedByFederate:                    query((*federate).owns),

	wire.Call_EnableTimeRegulation:            act((*federate).enableRegulation),
	wire.Call_DisableTimeRegulation:           act((*federate).disableRegulation),
	wire.Call_EnableTimeConstrained:           act((*federate).enableConstrained),
	wire.Call_DisableTimeConstrained:          act((*federate).disableConstrained),
	wire.Call_TimeAdvanceRequest:              advance(request{}),
	wire.Call_TimeAdvanceRequestAvailable:     advance(request{Available: true}),
	wire.Call_NextMessageRequest:              advance(request{Early: true}),
	wire.Call_NextMessageRequestAvailable:     advance(request{Early: true, Available: true}),
	wire.Call_FlushQueueRequest:               advance(request{Early: true, Available: true, Flush: true}),
	wire.Call_EnableAsynchronousDelivery:      act((*federate).enableAsynchronous),
	wire.Call_DisableAsynchronousDelivery:     act((*federate).disableAsynchronous),
	wire.Call_QueryGALT:                       query((*federate).queryGALT),
	wire.Call_QueryLogicalTime:                query((*federate).queryTime),
	wire.Call_QueryLITS:                       query((*federate).queryLITS),
	wire.Call_ModifyLookahead:                 act((*federate).modifyLookahead),
	wire.Call_QueryLookahead:                  query((*federate).queryLookahead),
	wire.Call_Retract:                         act((*federate).retract),
	wire.Call_ChangeAttributeOrderType:        act((*federate).setObjectOrder),
	wire.Call_ChangeDefaultAttributeOrderType: act((*federate).setClassOrder),
	wire.Call_ChangeInteractionOrderType:      act((*federate).setInteractionOrder),

	wire.Call_CreateRegion:                                query((*federate).createRegion),
	wire.Call_CommitRegionModifications:                   act((*federate).commitRegions),
	wire.Call_DeleteRegion:                                act((*federate).deleteRegion),
	wire.Call_RegisterObjectInstanceWithRegions:           query((*federate).registerIn),
	wire.Call_RegisterObjectInstanceWithNameAndRegions:    query((*federate).registerIn),
	wire.Call_AssociateRegionsForUpdates:                  act((*federate).associate),
	wire.Call_UnassociateRegionsForUpdates:                act((*federate).unassociate),
	wire.Call_SubscribeObjectClassAttributesWithRegions:   act((*federate).subscribeIn),
	wire.Call_UnsubscribeObjectClassAttributesWithRegions: act((*federate).unsubscribeIn),
	wire.Call_SubscribeInteractionClassWithRegions:        act((*federate).subscribeInteractionIn),
	wire.Call_UnsubscribeInteractionClassWithRegions:      act((*federate).unsubscribeInteractionIn),
	wire.Call_SendInteractionWithRegions:                  post(&wire.SendingRegional, (*federate).interact),
	wire.Call_SendInteractionWithRegionsAndTime:           post(&wire.SendingRegional, (*federate).interact),
	wire.Call_RequestAttributeValueUpdateWithRegions:      act((*federate).requestValuesIn),

	wire.Call_GetFederateHandle:                         query((*federate).federateHandle),
	wire.Call_GetFederateName:                           query((*federate).federateName),
	wire.Call_GetObjectClassHandle:                      classHandle(objectClasses),
	wire.Call_GetObjectClassName:                        className(objectClasses),
	wire.Call_GetAttributeHandle:                        memberHandle(objectClasses),
	wire.Call_GetAttributeName:                          memberName(objectClasses),
	wire.Call_GetAvailableDimensionsForObjectClass:      classDimensions(objectClasses),
	wire.Call_GetInteractionClassHandle:                 classHandle(interactionClasses),
	wire.Call_GetInteractionClassName:                   className(interactionClasses),
	wire.Call_GetParameterHandle:                        memberHandle(interactionClasses),
	wire.Call_GetParameterName:                          memberName(interactionClasses),
	wire.Call_GetAvailableDimensionsForInteractionClass: classDimensions(interactionClasses),
	wire.Call_GetKnownObjectClassHandle:                 query((*federate).knownClass),
	wire.Call_GetObjectInstanceHandle:                   query((*federate).objectHandle),
	wire.Call_GetObjectInstanceName:                     query((*federate).objectName),
	wire.Call_GetOrderType:                              query((*federate).orderType),
	wire.Call_GetOrderName:                              query((*federate).orderName),
	wire.Call_GetTransportationTypeHandle:               query((*federate).transportHandle),
	wire.Call_GetTransportationTypeName:                 query((*federate).transportName),
	wire.Call_GetDimensionHandle:                        query((*federate).dimensionHandle),
	wire.Call_GetDimensionName:                          query((*federate).dimensionName),
	wire.Call_GetDimensionUpperBound:                    query((*federate).dimensionBound),
	wire.Call_GetDimensionHandleSet:                     query((*federate).regionDimensions),
	wire.Call_GetRangeBounds:                            query((*federate).rangeBounds),
	wire.Call_SetRangeBounds:                            act((*federate).setRangeBounds),
	wire.Call_GetObjectClassRelevanceAdvisorySwitch:     getSwitch(classAdvice),
	wire.Call_SetObjectClassRelevanceAdvisorySwitch:     setSwitch(classAdvice),
	wire.Call_GetAttributeRelevanceAdvisorySwitch:       getSwitch(attributeAdvice),
	wire.Call_SetAttributeRelevanceAdvisorySwitch:       setSwitch(attributeAdvice),
	wire.Call_GetAttributeScopeAdvisorySwitch:           getSwitch(scopeAdvice),
	wire.Call_SetAttributeScopeAdvisorySwitch:           setSwitch(scopeAdvice),
	wire.Call_GetInteractionRelevanceAdvisorySwitch:     getSwitch(interactionAdvice),
	wire.Call_SetInteractionRelevanceAdvisorySwitch:     setSwitch(interactionAdvice),
	wire.Call_GetAutomaticResignDirective:               query((*federate).automaticResign),
	wire.Call_SetAutomaticResignDirective:               act((*federate).setAutomaticResign),
}
